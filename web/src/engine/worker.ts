// Plays one scene, or serves the lab or a lesson. It has no timer: when the page asks for nothing, it rests.
import { expose } from "comlink";
import { Engine } from "./engine.ts";
import { Outlet } from "./outlet.ts";
import { type FromWorker, messageOf, THREADED, type ToWorker } from "./protocol.ts";
import { Services } from "./services.ts";
import { Stepper } from "./stepper.ts";
import { loadAlone, loadThreaded } from "./threads.ts";

// The module downloads while the page is still gathering the scene.
const loading = self.name === THREADED ? loadThreaded() : loadAlone();
let stepper: Stepper | undefined;
let scheduled = false;
// A message to ourselves lets commands in between frames, without the 4 ms that nested timers wait.
const later = new MessageChannel();

function send(message: FromWorker, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function fail(error: unknown): void {
  stepper = undefined;
  send({ type: "failed", message: messageOf(error) });
}

async function load({ source, share }: Extract<ToWorker, { type: "load" }>): Promise<void> {
  const { module, threads: most } = await loading;
  const engine = new Engine(module, source);
  const threads = engine.setThreads(most);
  const outlet = new Outlet(engine, share, send);
  stepper = new Stepper(engine, {
    nowMs: () => performance.now(),
    publish: (frame) => outlet.publish(frame),
    mark: (ends) => send({ type: "crossed", ends }),
    report: (status) => send({ type: "status", status }),
  });
  send({ type: "loaded", ...outlet.first, status: stepper.status, threads, scene: engine.sceneDocument() });
}

function attempt(action: () => void): void {
  try {
    action();
  } catch (error) {
    fail(error);
  }
  if (stepper?.busy && !scheduled) {
    scheduled = true;
    later.port2.postMessage(null);
  }
}

later.port1.onmessage = () => {
  scheduled = false;
  attempt(() => stepper?.work());
};

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === "load") load(data).catch(fail);
  else if (data.type === "serve") expose(new Services(loading.then(({ module }) => module)), data.port);
  else if (data.type === "edit") attempt(() => stepper && send({ type: "edited", ...stepper.edit(data) }));
  else attempt(() => stepper?.handle(data));
});
