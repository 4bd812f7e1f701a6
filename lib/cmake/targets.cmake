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
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
  endif()
  if(MSVC)
    # The warnings are for GCC's pragmas and attributes, which are only hints.
    target_compile_options(${target} PRIVATE
      /fp:precise /utf-8 /permissive- /Zc:preprocessor /bigobj /wd4068 /wd5030)
    return()
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC spills wide vectors with aligned moves, to a stack that it aligns to only 16 bytes.
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANGUAGE:CXX>:-Wa,-muse-unaligned-vector-move,-mbig-obj>)
  endif()
  target_compile_options(${target} PRIVATE
    # Clang warns when it turns a parent's fast math off, unless contraction is off already.
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-ffp-contract=off>"
    -fno-fast-math -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    $<$<BOOL:${TOUCHSTONE_WARNINGS_AS_ERRORS}>:-Werror>)
  # With -ffast-math, GCC links in code that sets flush-to-zero for the whole process.
  target_link_options(${target} PRIVATE -fno-fast-math)
  # In a parent's debug build, calls to inline functions such as std::isfinite could be linked to
  # the parent's copies, with the parent's arithmetic. They would also be many times slower.
  if(NOT touchstone_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Release,RelWithDebInfo>>:-O2>)
  endif()
endfunction()

# Lets TARGET call the library's internal functions. A shared library hides them, so TARGET then
# gets private copies of those it uses; they hold no state that the two must share. Call this after
# linking its other libraries, so that public functions still come from the shared one.
function(touchstone_use_internals target)
  target_link_libraries(${target} PRIVATE touchstone)
  if(BUILD_SHARED_LIBS)
    target_link_libraries(${target} PRIVATE touchstone_internals)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,libtouchstone_internals.a)
  endif()
endfunction()

# If TARGET is a shared library, it exports only the symbols that the version script MAP names.
function(touchstone_export_only target map)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL SHARED_LIBRARY AND NOT WIN32)
    set_target_properties(${target} PROPERTIES
      VERSION ${touchstone_VERSION} SOVERSION ${touchstone_VERSION_MAJOR} LINK_DEPENDS ${map}
      DEFINE_SYMBOL "")
    target_link_options(${target} PRIVATE -Xlinker --version-script=${map})
  endif()
endfunction()

# Makes the sources under the current folder a layer of the library, named touchstone_NAME, that
# privately uses the libraries that follow. Of the subfolders posix and windows, one is left out.
function(touchstone_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "(^|/)posix/")
  else()
    list(FILTER sources EXCLUDE REGEX "(^|/)windows/")
  endif()
  add_library(touchstone_${name} OBJECT ${sources})
  touchstone_configure_target(touchstone_${name})
  target_link_libraries(touchstone_${name} PRIVATE fmt::fmt ${ARGN})
  target_sources(touchstone_layers INTERFACE $<TARGET_OBJECTS:touchstone_${name}>)
  target_link_libraries(touchstone_layers INTERFACE ${ARGN})
  touchstone_compile_by_folder(touchstone_${name})
endfunction()

# Says that SOURCE, of the layer NAME, is vector code that Highway compiles for each target.
function(touchstone_add_kernels name source)
  target_link_libraries(touchstone_${name} PRIVATE touchstone_highway)
  set_property(SOURCE ${source} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  # Checks on pointers and scopes keep every inlined vector in memory, and a kernel then takes ten
  # minutes to compile. AddressSanitizer still checks each access.
  if(TOUCHSTONE_FUZZ OR CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=address")
    set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS
      -fno-sanitize=alignment,null,object-size,pointer-overflow,vptr
      $<IF:$<BOOL:${TOUCHSTONE_FUZZ}>,-fno-sanitize-coverage=trace-cmp,-fno-sanitize-address-use-after-scope>)
  endif()
  # GCC would spend half of its time on the plain C++ target in searching for aliases. And it
  # interleaves independent chains of instructions only if asked, which CPUs with small queues need.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS
      --param=sccvn-max-alias-queries-per-access=100 --param=dse-max-alias-queries-per-store=32
      -fschedule-insns -fsched-pressure)
  endif()
endfunction()

# Writes `output`, in the build folder, with a C++ initializer of each shader's name and text.
function(touchstone_embed_shaders output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(entries "")
  foreach(shader IN LISTS ARGN)
    file(READ ${shader} text)
    cmake_path(GET shader FILENAME name)
    string(APPEND entries "{\"${name}\", R\"glsl(${text})glsl\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@entries@" @ONLY)
endfunction()
