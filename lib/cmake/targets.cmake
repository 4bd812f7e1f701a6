# The compiler settings that every target of the project shares.

# Gives TARGET the language level, warnings and arithmetic flags. They follow a parent project's
# flags on the command line, so its -ffast-math or -march=native cannot change a pixel.
function(touchstone_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${target} PRIVATE
    ${touchstone_SOURCE_DIR}/include ${touchstone_SOURCE_DIR}/lib)
  target_compile_options(${target} PRIVATE
    -fno-fast-math -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    $<$<BOOL:${TOUCHSTONE_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Makes the sources under the current folder a layer of the library, named touchstone_NAME, that
# privately uses the libraries that follow.
function(touchstone_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(touchstone_${name} OBJECT ${sources})
  touchstone_configure_target(touchstone_${name})
  target_link_libraries(touchstone_${name} PRIVATE fmt::fmt ${ARGN})
  target_sources(touchstone PRIVATE $<TARGET_OBJECTS:touchstone_${name}>)
  target_link_libraries(touchstone PRIVATE ${ARGN})
endfunction()
