touchstone_add_layer(scene)
