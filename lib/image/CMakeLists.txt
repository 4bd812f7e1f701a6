find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(touchstone_codecs REQUIRED IMPORTED_TARGET libdeflate libzstd libxxhash zlib)

touchstone_add_layer(image PNG::PNG PkgConfig::touchstone_codecs)
set_property(SOURCE pictures/formats.cpp PROPERTY COMPILE_DEFINITIONS
  TOUCHSTONE_PICTURE_SWITCH="${picture_switch}"
  TOUCHSTONE_PICTURE_MODULES=$<IF:$<BOOL:${TOUCHSTONE_PICTURE_MODULES}>,true,false>)
