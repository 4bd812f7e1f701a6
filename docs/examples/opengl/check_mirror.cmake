# Verifies the twin's screenshot from 12 angles, and sees that each broken feature fails at each.
# usage: cmake -DMIRROR=... -DTWIN=... -DTOUCHSTONE=... -P check_mirror.cmake
function(expect status)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE found OUTPUT_VARIABLE text ERROR_VARIABLE text)
  if(NOT found STREQUAL status)
    message(SEND_ERROR "${ARGN}: expected status ${status}, found ${found}\n${text}")
  endif()
endfunction()

foreach(degrees -55 -45 -35 -25 -15 -5 0 10 20 30 40 50)
  expect(0 ${MIRROR} ${degrees} mirror.frame.json mirror.png)
  expect(0 ${TWIN} ${degrees} mirror-shot${degrees}.png)
  expect(0 ${TOUCHSTONE} verify mirror.frame.json mirror-shot${degrees}.png)
  foreach(feature stencil bias screen near)
    expect(0 ${TWIN} ${degrees} mirror-${feature}${degrees}.png ${feature})
    expect(1 ${TOUCHSTONE} verify mirror.frame.json mirror-${feature}${degrees}.png)
  endforeach()
endforeach()
