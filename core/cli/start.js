// Appended to pleat.mjs. An ES module from Emscripten only exports its program; this runs it.
// Each thread loads this file too, and starts itself. A second start there would run the thread twice.
if ((await import("node:worker_threads")).isMainThread) {
  // Node makes pipes non-blocking, and then a write fails whenever the reader is slow.
  for (const stream of [process.stdout, process.stderr]) stream._handle?.setBlocking(true);
  await Module();
}
