include(FetchContent)

# Provides `target`, a library of headers alone: the installed package if its version suits, else the
# folder `headers` of a release on GitHub.
function(pleat_library package version target repository tag headers)
  find_package(${package} ${version} CONFIG QUIET)
  if(TARGET ${target})
    return()
  endif()
  message(STATUS "${package} ${version} is not installed; fetching ${repository} ${tag}")
  # SOURCE_SUBDIR names no folder, so that the library's own build stays out of ours.
  FetchContent_Declare(${package} URL https://github.com/${repository}/archive/refs/tags/${tag}.tar.gz
                       SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(${package})
  FetchContent_GetProperties(${package} SOURCE_DIR source)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${source}/${headers})
endfunction()

pleat_library(Eigen3 3.4...5 Eigen3::Eigen eigen-mirror/eigen 5.0.1 .)
pleat_library(nlohmann_json 3.11 nlohmann_json::nlohmann_json nlohmann/json v3.12.0 include)
pleat_library(xsimd 14 xsimd xtensor-stack/xsimd 14.2.0 include)
pleat_library(FastFloat 8 FastFloat::fast_float fastfloat/fast_float v8.1.0 include)
pleat_library(CLI11 2.4 CLI11::CLI11 CLIUtils/CLI11 v2.7.2 include)
if(PLEAT_TESTS)
  pleat_library(Catch2 2.13 Catch2::Catch2 catchorg/Catch2 v2.13.10 single_include)
endif()
