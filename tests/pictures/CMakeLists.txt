if(TOUCHSTONE_PICTURE_MODULES)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(pictures_test_libraries REQUIRED IMPORTED_TARGET OpenEXR)
  touchstone_add_unit_tests(pictures PkgConfig::pictures_test_libraries)

  # libjpeg-turbo picks its instructions at run time, unless one of these is set.
  foreach(simd NONE SSE2)
    add_test(NAME pictures.Lossy.JSIMD_FORCE${simd} COMMAND pictures_tests --gtest_filter=Lossy.*
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_property(TEST pictures.Lossy.JSIMD_FORCE${simd} PROPERTY ENVIRONMENT JSIMD_FORCE${simd}=1)
  endforeach()
endif()
