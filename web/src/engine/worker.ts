// Plays one scene, or serves the lab or a lesson. It has no timer: when the page asks for nothing, it rests.
import { expose } from "comlink";
import { loadModule } from "./engine.ts";
import type { WorkerName } from "./messages.ts";
import { Playback } from "./playback.ts";
import { Services } from "./services.ts";
import { loadAlone, loadThreaded } from "./threads.ts";

// The module downloads while the page is still gathering the scene.
const name = self.name as WorkerName;
expose(
  name === "services"
    ? new Services(loadModule())
    : new Playback(name === "threaded playback" ? loadThreaded() : loadAlone(), (news, transfer) =>
        postMessage(news, { transfer }),
      ),
);
