touchstone_add_layer(launch ${CMAKE_DL_LIBS})
if(WIN32)
  set_property(TARGET touchstone_launch PROPERTY SOURCES trace_files.cpp windows/absent.cpp)
endif()
set_property(SOURCE driver.cpp PROPERTY COMPILE_DEFINITIONS
  TOUCHSTONE_OPENGL=$<IF:$<BOOL:${TOUCHSTONE_OPENGL}>,true,false>)
