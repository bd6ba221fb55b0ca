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
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(pleat-core PRIVATE Threads::Threads)
endif()

if(PLEAT_CLI)
  add_subdirectory(cli)
endif()

# The real-time kernels are built from many small functions on Float4, which must melt into their loops.
file(GLOB_RECURSE kernels src/realtime/*.cpp)
set_source_files_properties(
  ${kernels} PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-finline-limit=2000;--param=inline-unit-growth=200;--param=large-stack-frame=2048>;$<$<CXX_COMPILER_ID:Clang,AppleClang>:-mllvm;-inline-threshold=1000>")

# The page's download counts too, so only the real-time solver and the hottest loops are compiled for speed alone.
if(EMSCRIPTEN)
  file(GLOB_RECURSE readers src/app/*.cpp src/model/*.cpp)
  set(cool ${sources})
  list(REMOVE_ITEM cool ${kernels} ${readers})
  set(hot "closest|closest_pairs|conjugate_gradients|conservative|cubic|detector|feature_pairs|forces|octree|pair_tracker")
  list(FILTER cool EXCLUDE REGEX "/(${hot})\\.cpp$")
  list(APPEND cool src/realtime/particles.cpp src/realtime/collision/surface.cpp src/realtime/collision/tree_order.cpp
       src/realtime/dynamics/fabric.cpp src/realtime/dynamics/network.cpp)
  set_source_files_properties(${readers} PROPERTIES COMPILE_OPTIONS -Oz)
  set_source_files_properties(${cool} PROPERTIES COMPILE_OPTIONS -Os)
endif()
