# Runs scenes on two threads of PROGRAM and on one of REFERENCE, another build of the CLI, and compares the
# final positions.
# The benchmarks run for their first second, or to their end if PLEAT_FULL is set in the environment.
function(hash_of result)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE summary ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
  string(JSON hash GET "${summary}" hash)
  set(${result} ${hash} PARENT_SCOPE)
endfunction()

if(NOT DEFINED ENV{PLEAT_FULL})
  set(shorten --set duration=1)
endif()
foreach(scene native-tests/cli/data/everything scenes/drape scenes/pile scenes/ribbon scenes/twist scenes/wring
              scenes/everything scenes/flag scenes/funnel scenes/spaghetti scenes/dancer)
  hash_of(ours ${PROGRAM} run ${SOURCE}/${scene}.json --threads 2 ${shorten})
  hash_of(theirs ${REFERENCE} run ${SOURCE}/${scene}.json ${shorten})
  message(STATUS "${scene}: ${ours}")
  if(NOT ours STREQUAL theirs)
    message(SEND_ERROR "${scene}: ${ours} here, but ${theirs} from ${REFERENCE}")
  endif()
endforeach()
