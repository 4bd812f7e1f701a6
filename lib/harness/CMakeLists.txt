# The report's page is written as ordinary files, and compiled in as string literals. MSVC takes
# 16,380 bytes in each, so a file is a literal of its own.
function(touchstone_embed_page_files type)
  set(text "")
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page/${name}.${type})
    file(READ report/page/${name}.${type} part)
    string(APPEND text "R\"page(${part})page\"\n")
  endforeach()
  file(CONFIGURE OUTPUT report/page.${type}.inc CONTENT "@text@" @ONLY)
endfunction()

touchstone_embed_page_files(html page)
touchstone_embed_page_files(css page)
# These run as one script, in this order.
touchstone_embed_page_files(js elements pictures spots camera painting inspector viewer gestures
  cases facts accepting list controls)

touchstone_add_layer(harness)
target_include_directories(touchstone_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
