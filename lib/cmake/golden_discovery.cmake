# Run by ctest, with the settings of one call of touchstone_add_golden_tests: adds its tests.
cmake_policy(VERSION 3.25)

function(touchstone_add_scene_test device name)
  set(test "${TOUCHSTONE_PREFIX}${device}.${name}")
  # The software device skips scenes in other looks, which is no gap if Vulkan draws them.
  set(strict "")
  if(TOUCHSTONE_REQUIRE_DEVICES AND (device STREQUAL vulkan OR NOT vulkan IN_LIST TOUCHSTONE_DEVICES))
    set(strict --require-device)
  endif()
  add_test("${test}" ${TOUCHSTONE_EMULATOR} "${TOUCHSTONE_PROGRAM}" test "${TOUCHSTONE_SCENES}"
    --golden "${TOUCHSTONE_GOLDEN}" --out "${TOUCHSTONE_OUT}" --device ${device} ${strict}
    --no-report "--name=${name}")
  set_tests_properties("${test}" PROPERTIES
    SKIP_RETURN_CODE 77 LABELS "golden;${device}" ENVIRONMENT "${TOUCHSTONE_ENVIRONMENT}")
endfunction()

function(touchstone_discover_scenes)
  execute_process(
    COMMAND ${TOUCHSTONE_EMULATOR} "${TOUCHSTONE_PROGRAM}" test "${TOUCHSTONE_SCENES}" --list
    OUTPUT_VARIABLE lines RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    # This fails in the same way, and shows why.
    add_test("${TOUCHSTONE_PREFIX}list" ${TOUCHSTONE_EMULATOR} "${TOUCHSTONE_PROGRAM}"
      test "${TOUCHSTONE_SCENES}" --list)
    set_tests_properties("${TOUCHSTONE_PREFIX}list" PROPERTIES LABELS golden)
    return()
  endif()

  # Hides what a CMake list would take for syntax while the lines are split.
  string(REPLACE "%" "%p" lines "${lines}")
  string(REPLACE "\\" "%b" lines "${lines}")
  string(REPLACE ";" "%s" lines "${lines}")
  string(REPLACE "[" "%o" lines "${lines}")
  string(REPLACE "]" "%c" lines "${lines}")
  string(REGEX MATCHALL "[^\n]+" lines "${lines}")
  foreach(name IN LISTS lines)
    string(REPLACE "%c" "]" name "${name}")
    string(REPLACE "%o" "[" name "${name}")
    string(REPLACE "%s" ";" name "${name}")
    string(REPLACE "%b" "\\" name "${name}")
    string(REPLACE "%p" "%" name "${name}")
    foreach(device IN LISTS TOUCHSTONE_DEVICES)
      touchstone_add_scene_test(${device} "${name}")
    endforeach()
  endforeach()
endfunction()

touchstone_discover_scenes()
