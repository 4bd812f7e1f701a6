# The report's page: the same tests in each browser, skipped if that one is not installed.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

if(NOT CMAKE_CROSSCOMPILING)
  foreach(browser chromium firefox)
    add_test(NAME page.${browser}
      COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${browser} --verbose)
    set_tests_properties(page.${browser} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
      ENVIRONMENT TOUCHSTONE=$<TARGET_FILE:touchstone::cli>)
  endforeach()
endif()
