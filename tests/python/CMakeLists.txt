# The Python package as its users call it: one ctest test for each file here.
if(NOT TOUCHSTONE_PYTHON)
  return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME python.${name}
    COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${script})
  set_property(TEST python.${name} PROPERTY ENVIRONMENT
    PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTEST_PLUGINS=touchstone.pytest_plugin)
endforeach()
