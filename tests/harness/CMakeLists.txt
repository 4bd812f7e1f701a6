touchstone_add_unit_tests(harness)

# Few machines have the locale that locale_test.cpp needs, so it is compiled here.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/tr_TR.ISO-8859-9/LC_NUMERIC)
  file(MAKE_DIRECTORY ${locales})
  execute_process(COMMAND localedef -i tr_TR -f ISO-8859-9 ${locales}/tr_TR.ISO-8859-9)
endif()
set_property(SOURCE locale_test.cpp PROPERTY COMPILE_DEFINITIONS TOUCHSTONE_LOCALES="${locales}")
