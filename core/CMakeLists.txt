add_library(pleat-core STATIC)
set_target_properties(pleat-core PROPERTIES LINKER_LANGUAGE CXX)
add_library(pleat::pleat ALIAS pleat-core)
target_include_directories(pleat-core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(pleat-core PUBLIC cxx_std_20)
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(pleat-core PRIVATE Threads::Threads)
endif()

# What the core's private headers need. The CLI, the page's module and the tests use them too.
add_library(pleat-internals INTERFACE)
target_include_directories(pleat-internals INTERFACE src include)
target_link_libraries(pleat-internals INTERFACE Eigen3::Eigen nlohmann_json::nlohmann_json xsimd
                                                FastFloat::fast_float)

file(GLOB_RECURSE remaining CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp)

# Compiles the remaining sources that match any pattern of `ARGN` with `options`. Those of one folder are compiled as
# one file, since reading the headers is most of the time that a small file takes.
function(pleat_part name options)
  list(JOIN ARGN | pattern)
  set(sources ${remaining})
  list(FILTER sources INCLUDE REGEX "^src/(${pattern})")
  list(REMOVE_ITEM remaining ${sources})
  set(remaining ${remaining} PARENT_SCOPE)

  add_library(pleat-${name} OBJECT ${sources})
  target_compile_options(pleat-${name} PRIVATE ${options})
  target_link_libraries(pleat-${name} PRIVATE pleat-internals)
  set_target_properties(pleat-${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  if(NOT EMSCRIPTEN)
    # So that the library can be linked into a plugin or a Python module.
    set_target_properties(pleat-${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(pleat-${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  endif()
  foreach(source IN LISTS sources)
    string(REGEX MATCH "^src/([a-z_]+(/[a-z_]+)?)/" folder ${source})
    string(REPLACE / - folder ${CMAKE_MATCH_1})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  target_sources(pleat-core PRIVATE $<TARGET_OBJECTS:pleat-${name}>)
endfunction()

# The page's download counts too, so only the real-time solver and the hottest loops are compiled for speed alone.
if(EMSCRIPTEN)
  pleat_part(set-up -Oz io/ scene/ runtime/ model/ textbook/registry "realtime/(subscene|partition|solver)"
             realtime/support/particles "realtime/broad_phase/(surface|bvh_order)")
  # These have no hot loop over four lanes.
  pleat_part(scalar -Os "realtime/(island|schedule|attachments/)" "realtime/contact/(closed|rigid|subspace|pinch)"
             realtime/ccd/fail_safe "realtime/dynamics/([a-z]+_layout|error_estimate|substeps|skyline|sparse_ldl)"
             "realtime/dynamics/(constraint_system|implicit_bending|rigid_bodies)")
endif()
# Kernels are built from many small functions on vectors, which must melt into their loops.
set(inlining $<$<CXX_COMPILER_ID:GNU>:-finline-limit=2000 --param=inline-unit-growth=200 --param=large-stack-frame=2048>
             "$<$<CXX_COMPILER_ID:Clang,AppleClang>:SHELL:-mllvm -inline-threshold=1000>")
pleat_part(hot "${inlining}" geometry/closest linalg/conjugate_gradients "textbook/narrow_phases/(conservative|cubic|swept)"
           "textbook/broad_phases/(bvh\\.|closest_pairs|octree|pair_tracker)"
           "textbook/dynamics/(backward_euler|element|forces|plate_hinges)"
           "textbook/detection/(detector|feature_pairs|narrow_phase)" "textbook/responses/volino/(correction_rows|volino_global)")
pleat_part(kernels "${inlining}" "realtime/(stepper|[a-z_]+/)")
pleat_part(rest "$<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:$<IF:$<BOOL:${EMSCRIPTEN}>,-Os,-O2>>" .)

# Precompiled headers take a quarter off the page's compile time. Code for size and code for speed need a copy each.
if(EMSCRIPTEN)
  foreach(part rest kernels)
    target_precompile_headers(pleat-${part} PRIVATE src/base/precompiled.hpp)
  endforeach()
  target_precompile_headers(pleat-set-up REUSE_FROM pleat-rest)
  target_precompile_headers(pleat-scalar REUSE_FROM pleat-rest)
  target_precompile_headers(pleat-hot REUSE_FROM pleat-kernels)
endif()

# A saved run serves within one release.
set_source_files_properties(src/runtime/saved_run.cpp PROPERTIES COMPILE_DEFINITIONS PLEAT_VERSION="${PROJECT_VERSION}")

if(PLEAT_CLI)
  add_subdirectory(cli)
endif()
