# The report's page is written as ordinary files, and compiled in as string literals.
foreach(part page.html page.css page.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/${part})
  file(READ report/${part} text)
  file(CONFIGURE OUTPUT report/${part}.inc CONTENT "R\"page(@text@)page\"\n" @ONLY)
endforeach()

touchstone_add_layer(harness)
target_include_directories(touchstone_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
