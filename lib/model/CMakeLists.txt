touchstone_add_layer(model)
