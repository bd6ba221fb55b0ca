# Compiles through ccache where it is installed. Paths are made relative to the checkout, so that every clone and work
# tree on the machine shares one cache.
find_program(PLEAT_CCACHE ccache HINTS ${PROJECT_SOURCE_DIR}/.toolchain/env/bin NO_CMAKE_FIND_ROOT_PATH)
if(PLEAT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER AND NOT MSVC)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1
      CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime,pch_defines,time_macros ${PLEAT_CCACHE})
  if(EMSCRIPTEN)
    list(INSERT CMAKE_CXX_COMPILER_LAUNCHER 3 CCACHE_COMPILERTYPE=clang)
  endif()
endif()
