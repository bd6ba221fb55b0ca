# Command lines, as expect(EXIT_CODE STDOUT_PATTERN STDERR_PATTERN ARGUMENT...).
set(frozen ${CMAKE_CURRENT_LIST_DIR}/scene.json)
foreach(key frames vertices threads msPerFrame msPerFrameP95 msPerFrameMax substeps substepsForMaterial methods counts
            warnings unresolvedFrames hash)
  expect(0 "\"${key}\":" "^$" run ${frozen} --set duration=0)
endforeach()
expect(0 "\"frames\":6,\"vertices\":188," "^$"
       run ${frozen} --out frozen --every 4 --stats frozen.csv --gltf frozen.glb --pc2 frozen.pc2 --threads 1)
expect(0 "valid.*0 crossings" "" check ${frozen} frozen/frame_0006.obj)
expect(0 "\"id\":\"realtime\"" "^$" list --json)
expect(0 "json-schema.org" "^$" schema)
expect(0 "cotton.*wool" "" compare ${frozen} --vary bodies.0.material.preset=cotton,wool)
expect(0 "scene" "" bench ${frozen})
file(WRITE ${work}/query.txt "0.25 1 0.25 0 0 0 1 0 0 0 0 1 0.25 -3 0.25 0 0 0 1 0 0 0 0 1")
expect(0 "^hit 0.25\n$" "^$" ccd vertex-face query.txt --method cubic)
