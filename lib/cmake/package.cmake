# Installation: a relocatable CMake package, pkg-config files, and a .deb from CPack.
include(CMakePackageConfigHelpers)

# What a static library needs at link time, as pkg-config and Debian name it.
set(static_modules "")
set(static_packages "")
set(system_libraries -pthread -ldl)
set(module_destination ${CMAKE_INSTALL_LIBDIR})
if(WIN32)
  set(system_libraries ${windows_link_flags})
  set(module_destination ${CMAKE_INSTALL_BINDIR})
endif()
if(NOT BUILD_SHARED_LIBS)
  set(static_modules fmt libdeflate libpng libxxhash libzstd zlib)
  set(static_packages libdeflate-dev libfmt-dev libpng-dev libxxhash-dev libzstd-dev pkg-config
    zlib1g-dev)
  target_link_libraries(touchstone INTERFACE
    $<INSTALL_INTERFACE:$<LINK_ONLY:PkgConfig::touchstone_dependencies>>
    "$<INSTALL_INTERFACE:${system_libraries}>")
endif()

# Targets

set(libraries touchstone touchstone_vulkan touchstone_c)
get_property(modules DIRECTORY lib/modules PROPERTY BUILDSYSTEM_TARGETS)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(${libraries} PROPERTIES INSTALL_RPATH $ORIGIN)
set_target_properties(touchstone_cli PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
if(NOT BUILD_SHARED_LIBS)
  # CMake would pad the run path for rewriting, and the loader reads padding as the working folder.
  set_target_properties(touchstone_cli PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
endif()
# CMake puts a link directory on a program's run path, where dlopen finds the modules.
target_link_directories(touchstone INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}>)

install(TARGETS ${libraries} touchstone_gtest touchstone_cli EXPORT touchstone-targets)
if(modules)
  install(TARGETS ${modules} DESTINATION ${module_destination})
endif()
if(TOUCHSTONE_OPENGL)
  set_target_properties(touchstone_gl PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
  install(TARGETS touchstone_gl EXPORT touchstone-targets DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(DIRECTORY $<TARGET_FILE_DIR:touchstone_gl>/touchstone-gl DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
install(DIRECTORY include/touchstone TYPE INCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The CMake package

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/touchstone)
configure_file(lib/cmake/touchstone-config.cmake.in package/touchstone-config.cmake @ONLY)
write_basic_package_version_file(package/touchstone-config-version.cmake
  COMPATIBILITY SameMajorVersion)
file(GLOB helpers CONFIGURE_DEPENDS lib/cmake/components.cmake lib/cmake/golden_*
  lib/cmake/matchers.cmake lib/cmake/opengl_tests.cmake)
install(EXPORT touchstone-targets NAMESPACE touchstone:: DESTINATION ${package_folder})
install(FILES ${helpers}
  ${PROJECT_BINARY_DIR}/package/touchstone-config.cmake
  ${PROJECT_BINARY_DIR}/package/touchstone-config-version.cmake
  DESTINATION ${package_folder})

# pkg-config

function(touchstone_install_pc name system_libraries)
  list(JOIN system_libraries " " system_libraries)
  list(JOIN ARGN " " requires)
  file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(lib/cmake/touchstone.pc.in package/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${name}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

touchstone_install_pc(touchstone "${system_libraries}" ${static_modules})
touchstone_install_pc(touchstone_vulkan "" touchstone)
touchstone_install_pc(touchstone_c "")

# The .deb

if(PROJECT_IS_TOP_LEVEL AND NOT WIN32)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Touchstone project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  list(JOIN static_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "apitrace, libegl1, libgl1, libgles2, libgmock-dev, mesa-vulkan-drivers")
  include(CPack)
endif()
