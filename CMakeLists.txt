cmake_minimum_required(VERSION 3.25)
project(pleat VERSION 0.1.0 LANGUAGES CXX)

option(PLEAT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PLEAT_PLAIN_LANES "Compute the four lanes in plain C++ instead of SIMD" OFF)
set(PLEAT_REFERENCE "" CACHE FILEPATH "Another build's CLI, whose bits this build must match")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The generator expression stops Visual Studio and Xcode from adding a folder per configuration.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)

include(cmake/flags.cmake)
include(cmake/libraries.cmake)

add_subdirectory(core)
if(EMSCRIPTEN)
  add_subdirectory(wasm)
endif()
if(PLEAT_TESTS)
  enable_testing()
  add_subdirectory(native-tests)
endif()
