if(NOT TOUCHSTONE_VULKAN)
  return()
endif()
find_package(Vulkan REQUIRED COMPONENTS glslangValidator)
touchstone_add_unit_tests(vulkan touchstone::vulkan touchstone_trial_programs Vulkan::Headers ${CMAKE_DL_LIBS})

set(newest ${CMAKE_CURRENT_BINARY_DIR}/newest.inc)
add_custom_command(OUTPUT ${newest} DEPENDS newest.frag VERBATIM
  COMMAND Vulkan::glslangValidator --quiet -V -x -g --target-env vulkan1.3 -o ${newest}
          ${CMAKE_CURRENT_SOURCE_DIR}/newest.frag)
target_sources(vulkan_tests PRIVATE ${newest})
target_include_directories(vulkan_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# A second driver, with a smaller viewport, coarser positions and no logic operations.
find_file(TOUCHSTONE_SWIFTSHADER vk_swiftshader_icd.json PATHS /usr/lib/chromium NO_DEFAULT_PATH
  DOC "The manifest of SwiftShader's Vulkan driver, on which the tests also run")
if(NOT TOUCHSTONE_SWIFTSHADER OR CMAKE_CROSSCOMPILING)
  return()
endif()
add_test(NAME swiftshader.vulkan COMMAND vulkan_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set(tests swiftshader.vulkan)
if(TOUCHSTONE_SHADER_COMPILER)
  add_test(NAME swiftshader.golden WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND touchstone::cli test --device vulkan --require-device --out ${CMAKE_CURRENT_BINARY_DIR}/out)
  set_tests_properties(swiftshader.golden PROPERTIES PASS_REGULAR_EXPRESSION
    "feature logicOp.* passed, 1 failed \\(1 could not be drawn\\)")
  list(APPEND tests swiftshader.golden)
endif()
set(driver ${TOUCHSTONE_SWIFTSHADER})
set_tests_properties(${tests} PROPERTIES ENVIRONMENT
  "VK_ICD_FILENAMES=${driver};VK_DRIVER_FILES=${driver};TOUCHSTONE_GPU=swiftshader;TOUCHSTONE_VULKAN_VALIDATION=1"
  COST 1000) # They are the longest tests, so they start first.
