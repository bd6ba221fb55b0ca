# The time goes in the core; optimising the tests' own code fully would cost more than it saves.
set(light_optimisation $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)

add_library(test-main OBJECT main.cpp)
target_compile_options(test-main PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
target_link_libraries(test-main PUBLIC Catch2::Catch2)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test-support STATIC ${sources})
target_include_directories(test-support PUBLIC .)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS PLEAT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test-support PUBLIC pleat-core pleat-internals Catch2::Catch2)

# Catch.cmake lies beside an installed Catch2's configuration, and in contrib/ of a downloaded one.
FetchContent_GetProperties(Catch2 SOURCE_DIR catch_source)
list(APPEND CMAKE_MODULE_PATH ${Catch2_DIR} ${catch_source}/contrib)
include(Catch)

# Each folder is a program, and each of its cases a test of its own, so that CTest runs them in parallel:
# realtime/ is the target test-realtime, and its tests have the label "realtime".
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders support)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(folder MATCHES "^(stress|method-bench|edit-bench|footprint)$")
    add_executable(pleat-${folder} ${sources})
    target_link_libraries(pleat-${folder} PRIVATE test-support CLI11::CLI11)
    pleat_program(pleat-${folder})
  else()
    add_executable(test-${folder} ${sources})
    target_link_libraries(test-${folder} PRIVATE test-main test-support)
    target_compile_options(test-${folder} PRIVATE ${light_optimisation})
    pleat_program(test-${folder})
    catch_discover_tests(test-${folder} TEST_PREFIX "${folder}: " PROPERTIES LABELS ${folder}
                         SKIP_REGULAR_EXPRESSION "Skipped:.*(All.tests.passed|assertions:...none)")
  endif()
endforeach()
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/slow.cmake)
target_sources(pleat-footprint PRIVATE memory/heap.cpp)
target_link_libraries(test-cli PRIVATE pleat-commands)

# The tests of `folder` again, with the real-time solver and its threads compiled with `sanitizers` and assertions.
function(pleat_sanitized name sanitizers folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ../core/src/realtime/*.cpp ../core/src/base/*.cpp)
  add_executable(${name} EXCLUDE_FROM_ALL ${sources} $<TARGET_OBJECTS:test-${folder}>)
  set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    string(REGEX REPLACE ".*/([a-z_]+)/[^/]+$" \\1 group ${source})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set(options -fsanitize=${sanitizers} -fno-sanitize-recover=all)
  target_compile_options(${name} PRIVATE ${options} -O1 -g1 -UNDEBUG)
  target_link_options(${name} PRIVATE ${options})
  target_link_libraries(${name} PRIVATE test-main test-support)
endfunction()
if(LINUX AND NOT CMAKE_CROSSCOMPILING)
  pleat_sanitized(sanitized-realtime address,undefined realtime)
  pleat_sanitized(sanitized-threads thread threads)
endif()

add_executable(frozen-0.1 ../compatibility/0.1/program.cpp)
target_link_libraries(frozen-0.1 PRIVATE pleat::pleat)
pleat_program(frozen-0.1)
add_test(NAME frozen-0.1 COMMAND frozen-0.1 ${PROJECT_SOURCE_DIR}/compatibility/0.1/scene.json)

# Tests of the built program, under Node or qemu where it needs one. `ctest -L program` runs these alone.
function(pleat_script_test name)
  add_test(NAME ${name}
           COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DREFERENCE=${PLEAT_REFERENCE}
                   "-DPROGRAM=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:pleat-cli>"
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/scripts/${name}.cmake)
  set_tests_properties(${name} PROPERTIES LABELS program)
endfunction()

pleat_script_test(program)
if(PLEAT_REFERENCE)
  pleat_script_test(same_bits)
endif()

add_test(NAME includes COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
                               -P ${CMAKE_CURRENT_SOURCE_DIR}/scripts/includes.cmake)
if(NOT CMAKE_CROSSCOMPILING AND NOT PLEAT_REFERENCE)
  add_test(NAME package COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
                                -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/scripts/package.cmake)
endif()
