# The toolchain that ./pleat installs into .toolchain/env.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  - nodejs=24.16
  - python=3.13
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - catch2=2.13.9
  - cli11=2.7.2
  - eigen=5.0.1
  - fast_float=8.1.0
  - nlohmann_json=3.12.0
  - xsimd=14.2.0
