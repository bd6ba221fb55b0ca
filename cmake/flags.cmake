# Every platform must give the same bits, so no compiler may fuse a multiply with an add.
if(MSVC)
  add_compile_options(/fp:precise /permissive- /utf-8 /bigobj /W3)
else()
  add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wno-missing-field-initializers)
endif()
# GCC 12 warns wrongly when a literal is added to a string.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# A folder compiled as one file can have more sections than a plain Windows object holds.
add_compile_options($<$<AND:$<BOOL:${MINGW}>,$<COMPILE_LANGUAGE:CXX>>:-Wa,-mbig-obj>)
# MinGW's GCC trusts an inline function to spare the registers that its own copy spares, but may link another copy.
add_compile_options($<$<AND:$<BOOL:${MINGW}>,$<COMPILE_LANG_AND_ID:CXX,GNU>>:-fno-ipa-ra>)
# GCC 12 changes the bits of the plain lanes when it vectorises them.
add_compile_options($<$<AND:$<BOOL:${PLEAT_PLAIN_LANES}>,$<CXX_COMPILER_ID:GNU>>:-fno-tree-vectorize>)
# Vectorised Eigen adds in an order that depends on the processor.
add_compile_definitions(EIGEN_DONT_VECTORIZE $<$<BOOL:${PLEAT_PLAIN_LANES}>:PLEAT_PLAIN_LANES>)

if(EMSCRIPTEN)
  # Code that is compiled for threads links without them too, so the page's two modules share their objects.
  add_compile_options(-pthread -fwasm-exceptions $<$<NOT:$<BOOL:${PLEAT_PLAIN_LANES}>>:-msimd128>)
  # With a time stamp in it, a precompiled header from the compiler cache would be taken for stale.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
  # Linking above -O1 needs a newer Binaryen than the one that conda-forge pairs with Emscripten.
  add_link_options(-O1 -fwasm-exceptions -Wno-version-check -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
elseif(NOT MSVC AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-msse4.1)
endif()

# Under Emscripten, makes `target` a Node program that sees the real file system. On Windows, makes it use UTF-8.
function(pleat_program target)
  if(EMSCRIPTEN)
    set(prelude ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/node-program.js)
    target_link_options(${target} PRIVATE -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME -pthread
                        -sPROXY_TO_PTHREAD -Wno-pthreads-mem-growth --pre-js=${prelude})
    set_target_properties(${target} PROPERTIES SUFFIX .cjs LINK_DEPENDS ${prelude})
  elseif(WIN32)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/utf8.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
  endif()
endfunction()
