// Appended to pleat.mjs. An ES module from Emscripten only exports its program; this runs it.
await Module();
