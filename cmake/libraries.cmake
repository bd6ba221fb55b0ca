include(FetchContent)

# Provides `target`, a library of headers alone: the installed package if its version suits, else the
# folder `headers` of a downloaded release.
function(pleat_library package version target headers url sha256)
  find_package(${package} ${version} CONFIG QUIET)
  if(TARGET ${target})
    return()
  endif()
  message(NOTICE "No suitable ${package} is installed; fetching ${url}")
  # SOURCE_SUBDIR names no folder, so that the library's own build stays out of ours.
  FetchContent_Declare(${package} URL ${url} URL_HASH SHA256=${sha256} SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(${package})
  FetchContent_GetProperties(${package} SOURCE_DIR source)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${source}/${headers})
endfunction()

# No version request is met by both Eigen 3.4 and 5, and either will do.
pleat_library(Eigen3 "" Eigen3::Eigen .
              https://gitlab.com/libeigen/eigen/-/archive/5.0.1/eigen-5.0.1.tar.gz
              e9c326dc8c05cd1e044c71f30f1b2e34a6161a3b6ecf445d56b53ff1669e3dec)
pleat_library(nlohmann_json 3.11 nlohmann_json::nlohmann_json include
              https://github.com/nlohmann/json/archive/v3.12.0.tar.gz
              4b92eb0c06d10683f7447ce9406cb97cd4b453be18d7279320f7b2f025c10187)
pleat_library(xsimd 14 xsimd include
              https://github.com/xtensor-stack/xsimd/archive/14.2.0.tar.gz
              21e841ab684b05331e81e7f782431753a029ef7b7d9d6d3ddab837e7782a40ee)
pleat_library(FastFloat 8 FastFloat::fast_float include
              https://github.com/fastfloat/fast_float/archive/v8.1.0.tar.gz
              4bfabb5979716995090ce68dce83f88f99629bc17ae280eae79311c5340143e1)
if(PLEAT_CLI)
  pleat_library(CLI11 2.4 CLI11::CLI11 include
                https://github.com/CLIUtils/CLI11/archive/v2.7.2.tar.gz
                46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da)
endif()
if(PLEAT_TESTS)
  pleat_library(Catch2 2.13 Catch2::Catch2 single_include
                https://github.com/catchorg/Catch2/archive/v2.13.9.tar.gz
                06dbc7620e3b96c2b69d57bf337028bf245a211b3cddb843835bfe258f427a52)
endif()
