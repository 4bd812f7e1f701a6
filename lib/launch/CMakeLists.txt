touchstone_add_layer(launch ${CMAKE_DL_LIBS})
set_property(SOURCE driver.cpp PROPERTY COMPILE_DEFINITIONS
  TOUCHSTONE_OPENGL=$<IF:$<BOOL:${TOUCHSTONE_OPENGL}>,true,false>)
