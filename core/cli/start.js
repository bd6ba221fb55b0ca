// Appended to pleat.mjs. An ES module from Emscripten only exports its program; this runs it.
// Each thread loads this file too, and starts itself. A second start there would run the thread twice.
if ((await import("node:worker_threads")).isMainThread) await Module();
