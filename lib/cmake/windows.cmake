# What a build for Windows does differently.

# The OpenGL driver is Linux's. The C++ libraries are static, since their interface is the standard
# library's types, and nothing marks it for a DLL to export.
set(TOUCHSTONE_OPENGL OFF)
set(BUILD_SHARED_LIBS OFF)

# The DLL TARGET exports only the functions that follow.
function(touchstone_export_functions target)
  list(JOIN ARGN "\n" names)
  file(CONFIGURE OUTPUT ${target}.def CONTENT "EXPORTS\n@names@\n" @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
endfunction()

# Gives the program TARGET the manifest at the path MANIFEST, and as much stack as on Linux.
function(touchstone_configure_program target manifest)
  if(MSVC)
    target_sources(${target} PRIVATE ${manifest})
    target_link_options(${target} PRIVATE /STACK:8388608)
  else()
    file(CONFIGURE OUTPUT ${target}.rc CONTENT "1 24 \"@manifest@\"\n" @ONLY)
    set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/${target}.rc PROPERTY OBJECT_DEPENDS ${manifest})
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.rc)
    target_link_options(${target} PRIVATE LINKER:--stack,8388608)
  endif()
endfunction()
