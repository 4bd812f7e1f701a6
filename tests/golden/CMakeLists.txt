# Every file under scenes/, on both devices.
touchstone_add_golden_tests(
  SCENES ${PROJECT_SOURCE_DIR}/scenes GOLDEN ${PROJECT_SOURCE_DIR}/golden
  DEVICES software vulkan ENVIRONMENT TOUCHSTONE_VULKAN_VALIDATION=1)
