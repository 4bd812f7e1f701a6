# Run by ctest, with the settings of one call of touchstone_add_golden_tests: adds a device's tests.
#
# To set a test's property, ctest searches all the tests so far, which takes quadratic time. So only
# the tests that may be skipped get one, and too many of those become a single test.
cmake_policy(VERSION 3.25)
set(most_skippable 1000)

# The program of the configuration that ctest was given or, with none, the newest that is built.
function(touchstone_find_program result)
  string(TOLOWER "${CTEST_CONFIGURATION_TYPE}" wanted)
  set(chosen "")
  foreach(configuration IN LISTS TOUCHSTONE_CONFIGURATIONS)
    file(READ "${TOUCHSTONE_FOLDER}/program-${configuration}.txt" program)
    string(TOLOWER "${configuration}" configuration)
    if(configuration STREQUAL wanted)
      set(chosen "${program}")
      break()
    elseif(NOT EXISTS "${chosen}" OR (EXISTS "${program}" AND "${program}" IS_NEWER_THAN "${chosen}"))
      set(chosen "${program}")
    endif()
  endforeach()
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()

# The names that `test --list ARGN` prints, with what a CMake list would take for syntax hidden.
function(touchstone_list_scenes result)
  execute_process(
    COMMAND ${launcher} "${program}" test "${TOUCHSTONE_SCENES}"
            --golden "${TOUCHSTONE_GOLDEN}" ${TOUCHSTONE_OPTIONS} --list ${ARGN}
    OUTPUT_VARIABLE lines RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(lines "")
  endif()
  string(REPLACE "%" "%p" lines "${lines}")
  string(REPLACE "\\" "%b" lines "${lines}")
  string(REPLACE ";" "%s" lines "${lines}")
  string(REPLACE "[" "%o" lines "${lines}")
  string(REPLACE "]" "%c" lines "${lines}")
  string(REGEX MATCHALL "[^\n]+" lines "${lines}")
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

# `selection` is the option that says which scenes it runs.
function(touchstone_add_test test may_skip selection)
  set(strict --require-device)
  if(may_skip)
    set(strict "")
  endif()
  add_test("${test}" ${launcher} "${program}" test "${TOUCHSTONE_SCENES}"
    --golden "${TOUCHSTONE_GOLDEN}" --out "${TOUCHSTONE_OUT}" "--suite=${TOUCHSTONE_SUITE}"
    --device ${TOUCHSTONE_DEVICE} ${strict} ${TOUCHSTONE_OPTIONS} --no-report "${selection}")
  if(may_skip)
    set_tests_properties("${test}" PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

function(touchstone_add_scene_test name may_skip)
  if(name MATCHES "%")
    string(REPLACE "%c" "]" name "${name}")
    string(REPLACE "%o" "[" name "${name}")
    string(REPLACE "%s" ";" name "${name}")
    string(REPLACE "%b" "\\" name "${name}")
    string(REPLACE "%p" "%" name "${name}")
  endif()
  touchstone_add_test("${TOUCHSTONE_PREFIX}${TOUCHSTONE_DEVICE}.${name}" ${may_skip} "--name=${name}")
endfunction()

function(touchstone_discover_scenes)
  touchstone_find_program(program)
  set(launcher "${TOUCHSTONE_EMULATOR}")
  if(NOT TOUCHSTONE_ENVIRONMENT STREQUAL "")
    set(launcher "${TOUCHSTONE_CMAKE};-E;env;${TOUCHSTONE_ENVIRONMENT};--;${launcher}")
  endif()

  touchstone_list_scenes(names --device ${TOUCHSTONE_DEVICE})
  set(may_skip FALSE)
  if(names STREQUAL "")
    list(GET TOUCHSTONE_DEVICES 0 first)
    if(TOUCHSTONE_DEVICE STREQUAL first)
      # This fails in the same way, and shows why.
      add_test("${TOUCHSTONE_PREFIX}list" ${TOUCHSTONE_EMULATOR} "${program}"
        test "${TOUCHSTONE_SCENES}" --golden "${TOUCHSTONE_GOLDEN}" ${TOUCHSTONE_OPTIONS} --list
        --device ${TOUCHSTONE_DEVICE})
    endif()
  elseif(TOUCHSTONE_DEVICE IN_LIST TOUCHSTONE_OPTIONAL_DEVICES AND NOT TOUCHSTONE_REQUIRE_DEVICES)
    touchstone_list_scenes(drawable --device ${TOUCHSTONE_DEVICE} --require-device)
    if(drawable STREQUAL "")
      set(may_skip TRUE)
    endif()
  endif()

  list(LENGTH names count)
  if(may_skip AND count GREATER most_skippable)
    touchstone_add_test("${TOUCHSTONE_PREFIX}${TOUCHSTONE_DEVICE}" TRUE --filter=*)
  else()
    foreach(name IN LISTS names)
      touchstone_add_scene_test("${name}" ${may_skip})
    endforeach()
  endif()
  set_directory_properties(PROPERTIES LABELS "${TOUCHSTONE_LABELS};${TOUCHSTONE_DEVICE}")
endfunction()

touchstone_discover_scenes()
