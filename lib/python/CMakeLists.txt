# The Python package. In a build folder it is python/touchstone; for a wheel, see wheel.cmake.

function(touchstone_can_run_tests result python)
  execute_process(COMMAND ${python} -c "import numpy, pytest" RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# A wheel's builder has chosen the interpreter already.
find_program(Python_EXECUTABLE python3 VALIDATOR touchstone_can_run_tests)
if(NOT Python_EXECUTABLE)
  message(FATAL_ERROR "expected a python3 with numpy and pytest; or set -DTOUCHSTONE_PYTHON=OFF")
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/touchstone)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
Python_add_library(touchstone_python MODULE WITH_SOABI ${sources})
touchstone_configure_target(touchstone_python)
set_target_properties(touchstone_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
target_link_libraries(touchstone_python PRIVATE touchstone_jobs pybind11::headers)
touchstone_use_internals(touchstone_python)
target_link_options(touchstone_python PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_property(SOURCE module.cpp PROPERTY COMPILE_DEFINITIONS TOUCHSTONE_VERSION="${PROJECT_VERSION}")

file(MAKE_DIRECTORY ${package})
file(GLOB scripts CONFIGURE_DEPENDS touchstone/*.py*)
foreach(file IN LISTS scripts CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  include(wheel.cmake)
endif()
