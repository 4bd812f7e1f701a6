# Every file under scenes/, on both devices.
touchstone_add_golden_tests(
  SCENES ${PROJECT_SOURCE_DIR}/scenes GOLDEN ${PROJECT_SOURCE_DIR}/golden
  DEVICES software OPTIONAL_DEVICES vulkan ENVIRONMENT TOUCHSTONE_VULKAN_VALIDATION=1)

# A shader that cannot be compiled is an error, never a skip, so these are left out instead.
if(NOT TOUCHSTONE_SHADER_COMPILER)
  file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/scenes
       ${PROJECT_SOURCE_DIR}/scenes/shaders/*.scene.json)
  list(TRANSFORM tests REPLACE "(.*)\\.scene\\.json" "golden.software.\\1 golden.vulkan.\\1")
  file(CONFIGURE OUTPUT disabled.cmake CONTENT "set_tests_properties(@tests@ PROPERTIES DISABLED ON)")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/disabled.cmake)
endif()
