# What a wheel holds beside the package's scripts: the program in bin/, and the modules and the
# OpenGL driver in lib/. A wheel cannot hold links, so the driver is there once, under its vendor name.

get_property(modules DIRECTORY ../modules PROPERTY BUILDSYSTEM_TARGETS)
set(run_paths $ORIGIN/lib $ORIGIN/../lib)
foreach(target touchstone_python touchstone_cli)
  list(POP_FRONT run_paths run_path)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH ${run_path} BUILD_WITH_INSTALL_RPATH ON)
endforeach()
install(TARGETS touchstone_python DESTINATION touchstone)
install(TARGETS touchstone_cli DESTINATION touchstone/bin)
install(TARGETS ${modules} DESTINATION touchstone/lib)

# The Debian packages whose code scripts/wheel puts into it.
foreach(package IN LISTS TOUCHSTONE_LICENSED_PACKAGES)
  file(REAL_PATH /usr/share/doc/${package}/copyright license)
  install(FILES ${license} DESTINATION touchstone/licenses RENAME ${package}.txt)
endforeach()

if(TOUCHSTONE_OPENGL)
  set(vendor_folder touchstone/lib/touchstone-gl)
  set_target_properties(touchstone_gl PROPERTIES INSTALL_RPATH $ORIGIN/.. BUILD_WITH_INSTALL_RPATH ON)
  install(PROGRAMS $<TARGET_FILE:touchstone_gl> DESTINATION ${vendor_folder}
    RENAME libGLX_touchstone.so.0)
  install(TARGETS touchstone_clock DESTINATION ${vendor_folder})
  install(FILES ../gl/egl_vendor.json DESTINATION ${vendor_folder})
endif()
