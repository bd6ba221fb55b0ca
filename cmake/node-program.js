// Part of every Node program.
if (!ENVIRONMENT_IS_PTHREAD) {
  // Node makes pipes non-blocking, and then a write fails whenever the reader is slow.
  for (const stream of [process.stdout, process.stderr]) stream._handle?.setBlocking(true);

  // Emscripten ends a program by throwing an ExitStatus, and catches it in most places. But Node's thread also serves
  // the request to exit while it waits for a lock, as when it frees a joined thread. Nothing catches it there, and Node
  // would end with 1, whatever main() returned.
  process.on("uncaughtExceptionMonitor", (thrown) => {
    if (thrown?.name === "ExitStatus") process.exit(thrown.status);
  });
}
