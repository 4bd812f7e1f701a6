find_package(PkgConfig REQUIRED)
pkg_check_modules(image_test_libraries REQUIRED IMPORTED_TARGET libzstd libxxhash zlib)

touchstone_add_unit_tests(image PkgConfig::image_test_libraries)
target_compile_definitions(image_tests PRIVATE
  TOUCHSTONE_PICTURE_MODULES=$<BOOL:${TOUCHSTONE_PICTURE_MODULES}>)
