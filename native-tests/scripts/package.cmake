# Builds and runs examples/cmake as a user's own project: against an installed Pleat and, with PLEAT_FULL, against
# one fetched from the checkout's last commit.
cmake_minimum_required(VERSION 3.25)
set(temporary $ENV{TMPDIR} $ENV{TEMP} /tmp)
list(GET temporary 0 temporary)
string(RANDOM suffix)
set(work ${temporary}/pleat-cmake-${suffix})
file(COPY ${SOURCE}/examples/cmake/ DESTINATION ${work}/project)
# A plugin or a Python module takes the library into a shared one.
file(APPEND ${work}/project/CMakeLists.txt
     "add_library(plugin SHARED towel.cpp)\ntarget_link_libraries(plugin PRIVATE pleat::pleat)\n")

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work} RESULT_VARIABLE result OUTPUT_VARIABLE out ERROR_VARIABLE out)
  if(NOT result EQUAL 0)
    message(FATAL_ERROR "${ARGN}\n${out}")
  endif()
  set(out "${out}" PARENT_SCOPE)
endfunction()

function(build_and_run name)
  run(${CMAKE_COMMAND} -S ${work}/project -B ${work}/${name} -DCMAKE_CXX_COMPILER=${COMPILER} ${ARGN})
  run(${CMAKE_COMMAND} --build ${work}/${name})
  run(${work}/${name}/towel)
  # The sheet rests half its thickness of 4 mm above the floor.
  if(NOT out MATCHES "^height 0.00(19|2)[0-9]* m, 0 crossings")
    message(FATAL_ERROR "${name}: ${out}")
  endif()
  run(${work}/${name}/bauble)
  # A sphere of 0.1 m and 500 kg/m³ weighs 20.5 N.
  if(NOT out MATCHES "^the hook bears 20\\.[2-8]")
    message(FATAL_ERROR "${name}: ${out}")
  endif()
  file(WRITE ${work}/drawn.json [[{"version": 1, "bodies": [{"type": "rigid", "mesh": "bauble.obj"}]}]])
  run(${work}/prefix/bin/pleat check drawn.json)  # Which needs a closed surface.
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/prefix)
run(${work}/prefix/bin/pleat check ${SOURCE}/scenes/drape.json)
build_and_run(found -DCMAKE_PREFIX_PATH=${work}/prefix)
if(DEFINED ENV{PLEAT_FULL})
  run(git -C ${SOURCE} rev-parse HEAD)
  string(STRIP ${out} commit)
  build_and_run(fetched -DPLEAT_URL=file://${SOURCE} -DPLEAT_TAG=${commit}
                -DCMAKE_PREFIX_PATH=${SOURCE}/.toolchain/env)
endif()
file(REMOVE_RECURSE ${work})
