# All the examples, as the project's tests build them. Each folder is a project of its own, to copy.

# Within Touchstone's build, an empty package lets their find_package() use the targets that exist.
if(touchstone_IS_TOP_LEVEL)
  set(package ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/touchstone-config)
  file(CONFIGURE OUTPUT ${package}.cmake CONTENT "")
  file(CONFIGURE OUTPUT ${package}-version.cmake CONTENT "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
endif()

add_subdirectory(draw)
add_subdirectory(golden-tests)
add_subdirectory(opengl)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui QUIET imgui)
if(imgui_FOUND)
  add_subdirectory(imgui)
  if(TARGET touchstone::gl AND NOT TOUCHSTONE_SANITIZED)
    add_subdirectory(imgui-tool)
  endif()
endif()
# Python cannot load a library that needs a sanitizer's run time.
if(NOT TOUCHSTONE_SANITIZED)
  add_subdirectory(python)
endif()
