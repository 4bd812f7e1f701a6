# Answers the COMPONENTS of find_package(touchstone): each is the name of a target, after the `::`.

# Fails the search if a required component is unknown or absent. Those that follow cannot be linked,
# for the reason in `touchstone_link_problem`.
function(_touchstone_check_components)
  set(known touchstone vulkan gtest c cli gl)
  list(JOIN known ", " listed)
  foreach(component IN LISTS touchstone_FIND_COMPONENTS)
    set(problem "")
    if(NOT component IN_LIST known)
      set(problem "unknown component \"${component}\": expected one of ${listed}")
    elseif(NOT TARGET touchstone::${component})
      set(problem "this build of Touchstone lacks the component ${component}")
    elseif(component IN_LIST ARGN)
      set(problem "${touchstone_link_problem}")
    endif()
    string(COMPARE EQUAL "${problem}" "" found)
    set(touchstone_${component}_FOUND ${found} PARENT_SCOPE)
    if(NOT found AND touchstone_FIND_REQUIRED_${component})
      set(touchstone_FOUND FALSE PARENT_SCOPE)
      set(touchstone_NOT_FOUND_MESSAGE "${problem}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()
