// Loaded before each engine. As the process ends, it writes its peak resident memory, in kilobytes.
import { writeFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

const path = process.env.PEAK_MEMORY_FILE;
if (isMainThread && path) process.on("exit", () => writeFileSync(path, String(process.resourceUsage().maxRSS)));
