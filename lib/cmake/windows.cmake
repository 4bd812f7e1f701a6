# What a build for Windows does differently.

# The OpenGL driver is Linux's. The C++ libraries are static, since their interface is the standard
# library's types, and nothing marks it for a DLL to export.
set(TOUCHSTONE_OPENGL OFF)
set(BUILD_SHARED_LIBS OFF)

# Whatever links the library gets these flags. core/platform/windows/utf8_paths.cpp says why a
# function is wrapped. Its name depends on the C library.
set(windows_link_flags "")
if(MINGW)
  include(CheckCXXSymbolExists)
  check_cxx_symbol_exists(_UCRT cstdlib TOUCHSTONE_UCRT)
  if(TOUCHSTONE_UCRT)
    set(codecvt_do_in _ZNKSt7codecvtIwc9_MbstatetE5do_inERS0_PKcS4_RS4_PwS6_RS6_)
  else()
    set(codecvt_do_in _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
  endif()
  set(windows_link_flags -lsynchronization -Wl,--wrap=${codecvt_do_in})
endif()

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
