# Runs the built CLI as a user does, from a folder of its own. PROGRAM is the command, as a list.
set(work ${CMAKE_CURRENT_BINARY_DIR}/program-test)
file(REMOVE_RECURSE ${work})
file(COPY ${SOURCE}/native-tests/cli/data/ DESTINATION "${work}/scène 1")
file(WRITE ${work}/tangled.obj "v 0 0 0\nv 4 0 0\nv 0 0 4\nv 1 -1 1\nv 1 1 1\nv 2 1 1\nf 1 2 3\nf 4 5 6\n")

# expect(EXIT_CODE STDOUT_PATTERN STDERR_PATTERN ARGUMENT...)
function(expect code out_pattern err_pattern)
  execute_process(COMMAND ${PROGRAM} ${ARGN} WORKING_DIRECTORY ${work}
                  RESULT_VARIABLE result OUTPUT_VARIABLE out ERROR_VARIABLE err)
  if(NOT result STREQUAL code OR NOT out MATCHES "${out_pattern}" OR NOT err MATCHES "${err_pattern}")
    message(SEND_ERROR "pleat ${ARGN}\nexit ${result}, expected ${code}\nstdout: ${out}\nstderr: ${err}")
  endif()
endfunction()

set(scene "scène 1/everything.json")
expect(0 "^{\"frames\":6,.*}\n$" "^$" run ${scene} --set duration=0.1 --out out/frames --stats out/stats.csv)
expect(0 "0 crossings.*0 crossings" "^$" check out/frames/frame_0000.obj out/frames/frame_0006.obj)
expect(1 "2 crossings" "" check tangled.obj)
expect(2 "^$" "everything.json: fsp: unknown key" run ${scene} --set fsp=1)
expect(2 "^$" "would overwrite the scene" run ${scene} --stats ./${scene})
expect(0 "drape.*wring" "^$" bench --set duration=0)
expect(0 "--every" "^$" run --help)

file(GLOB releases ${SOURCE}/compatibility/*/commands.cmake)
foreach(release IN LISTS releases)
  include(${release})
endforeach()

file(STRINGS ${work}/out/stats.csv rows)
list(LENGTH rows count)
if(NOT count EQUAL 7)
  message(SEND_ERROR "stats.csv has ${count} rows, not a header and 6 frames")
endif()
