# Most of a source's time goes on its headers and their templates, so each folder of sources is
# compiled as one. Private names must therefore differ within a folder. CMAKE_UNITY_BUILD=OFF turns
# this off, which suits a build that is edited often.

# Does that for the targets that follow. A source with options of its own stays apart.
function(touchstone_compile_by_folder)
  # What links touchstone_internals would get private copies of whole folders of the shared library.
  if(BUILD_SHARED_LIBS OR (DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_UNITY_BUILD))
    set_target_properties(${ARGN} PROPERTIES UNITY_BUILD OFF)
    return()
  endif()
  foreach(target IN LISTS ARGN)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # g++ takes an included source for a header.
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY UNITY_GROUP in_${group})
    endforeach()
  endforeach()
endfunction()
