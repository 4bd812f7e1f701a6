touchstone_add_layer(core Threads::Threads)
