# In a sanitized build, every program learns which reports are about other projects' libraries.
add_library(touchstone_suppressions OBJECT suppressions.cpp)
touchstone_configure_target(touchstone_suppressions)
if(TOUCHSTONE_SANITIZED)
  set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  target_sources(touchstone INTERFACE
    $<BUILD_INTERFACE:$<${is_program}:$<TARGET_OBJECTS:touchstone_suppressions>>>)
endif()
