file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(pleat-core STATIC ${sources})
add_library(pleat::pleat ALIAS pleat-core)
target_include_directories(pleat-core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(pleat-core PUBLIC cxx_std_20)

# What the core's private headers need. The CLI, the page's module and the tests use them too.
add_library(pleat-internals INTERFACE)
target_include_directories(pleat-internals INTERFACE src)
target_link_libraries(pleat-internals INTERFACE Eigen3::Eigen nlohmann_json::nlohmann_json xsimd
                                                FastFloat::fast_float)
target_link_libraries(pleat-core PRIVATE $<BUILD_INTERFACE:pleat-internals>)
pleat_precompile(pleat-core)
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(pleat-core PRIVATE Threads::Threads)
endif()

if(PLEAT_CLI)
  add_subdirectory(cli)
endif()

# The real-time kernels are built from many small functions on Float4, which must melt into their loops.
# Precompiled headers would lack these options.
file(GLOB_RECURSE kernels src/realtime/*.cpp)
set_source_files_properties(
  ${kernels} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-finline-limit=2000;--param=inline-unit-growth=200;--param=large-stack-frame=2048>;$<$<CXX_COMPILER_ID:Clang,AppleClang>:-mllvm;-inline-threshold=1000>")

# The page's download counts too, so only the real-time solver and the hottest loops are compiled for speed alone.
if(EMSCRIPTEN)
  file(GLOB_RECURSE readers src/io/*.cpp src/scene/*.cpp src/runtime/*.cpp src/textbook/registry.cpp src/model/*.cpp)
  set(hot broad_phases/closest_pairs broad_phases/octree broad_phases/pair_tracker narrow_phases/conservative
          narrow_phases/cubic dynamics/backward_euler dynamics/forces detection/detector detection/feature_pairs)
  list(TRANSFORM hot PREPEND textbook/)
  list(APPEND hot geometry/closest linalg/conjugate_gradients)
  set(run_once support/particles broad_phase/surface broad_phase/bvh_order subscene partition solver
               dynamics/error_estimate)
  list(TRANSFORM run_once PREPEND realtime/)
  # These have no loop over four lanes.
  set(scalar island schedule contact/rigid_contacts contact/subspace contact/pinch dynamics/substeps attachments/drive
             attachments/grab attachments/obstacles attachments/pins attachments/attachments ccd/fail_safe)
  list(TRANSFORM scalar REPLACE .+ ${CMAKE_CURRENT_SOURCE_DIR}/src/realtime/\\0.cpp)
  list(TRANSFORM hot REPLACE .+ ${CMAKE_CURRENT_SOURCE_DIR}/src/\\0.cpp)
  list(TRANSFORM run_once REPLACE .+ ${CMAKE_CURRENT_SOURCE_DIR}/src/\\0.cpp)
  target_sources(pleat-core PRIVATE ${hot} ${scalar} ${run_once})  # Fails if one of them has been renamed.
  set(cool ${sources})
  list(REMOVE_ITEM cool ${kernels} ${readers} ${hot})
  set_source_files_properties(${readers} ${run_once} PROPERTIES COMPILE_OPTIONS -Oz)
  set_source_files_properties(${cool} ${scalar} PROPERTIES COMPILE_OPTIONS -Os)
endif()
