// Part of every Node program. Emscripten ends one by throwing an ExitStatus, and catches it in most places. But Node's
// thread also serves the request to exit while it waits for a lock, as when it frees a joined thread. Nothing catches
// it there, and Node would end with 1, whatever main() returned.
if (!ENVIRONMENT_IS_PTHREAD) {
  process.on("uncaughtExceptionMonitor", (thrown) => {
    if (thrown?.name === "ExitStatus") process.exit(thrown.status);
  });
}
