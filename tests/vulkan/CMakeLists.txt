if(TOUCHSTONE_VULKAN)
  find_package(Vulkan REQUIRED)
  touchstone_add_unit_tests(vulkan touchstone::vulkan Vulkan::Headers ${CMAKE_DL_LIBS})
endif()
