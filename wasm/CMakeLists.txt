# The page's module: build/wasm/pleat-module.{mjs,wasm,d.mts}.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT sources)
  return()
endif()
add_executable(pleat-module ${sources})
target_link_libraries(pleat-module PRIVATE pleat-core pleat-internals)
target_compile_options(pleat-module PRIVATE -Os)
set_target_properties(pleat-module PROPERTIES SUFFIX .mjs)
target_link_options(
  pleat-module PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker,node -sFILESYSTEM=0
  -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString
  --emit-tsd=pleat-module.d.mts)
