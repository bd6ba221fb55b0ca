// Runs one scene. It has no timer: when the page asks for no frames, it rests.
import { Engine } from "./engine.ts";
import { type FromWorker, messageOf, type ToWorker } from "./protocol.ts";
import { allocateSlots, slotWriter } from "./slots.ts";
import { Stepper } from "./stepper.ts";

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

function sendCopy(frame: Float32Array): void {
  const data = frame.slice();
  send({ type: "frame", data }, [data.buffer]);
}

type Load = Extract<ToWorker, { type: "load" }>;

async function load(request: Promise<Load>): Promise<void> {
  const engine = await Engine.load(request.then(({ source }) => source));
  const { share } = await request;
  const start = engine.frame().slice();
  const shared = share ? allocateSlots(start.length) : null;
  stepper = new Stepper(engine, {
    nowMs: () => performance.now(),
    publish: shared ? slotWriter(shared) : sendCopy,
    showInspection: (inspection) => send({ type: "inspection", inspection }),
    report: (status) => send({ type: "status", status }),
  });
  send({ type: "loaded", layout: engine.layout, catalogue: engine.catalogue(), start, status: stepper.status, shared });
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

// The module downloads while the page is still gathering the scene.
const request = new Promise<Load>((resolve) => {
  addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "load") resolve(data);
    else attempt(() => stepper?.handle(data));
  });
});
load(request).catch(fail);
