// What the front page asks of a worker. The other side is `run.ts`.
import { Engine } from "./engine.ts";
import type { Control, Reply, Request, Send, Started } from "./messages.ts";
import { Outlet } from "./outlet.ts";
import { messageOf, type Source } from "./protocol.ts";
import { Stepper } from "./stepper.ts";
import type { Loaded } from "./thread-pool.ts";

export class Playback {
  readonly #loading: Promise<Loaded>;
  readonly #send: Send;
  /** A message to ourselves lets commands in between frames, without the 4 ms that nested timers wait. */
  readonly #later = new MessageChannel();
  #isScheduled = false;
  /** Unset after a failure, since the module's memory cannot be trusted. */
  #stepper?: Stepper;

  constructor(loading: Promise<Loaded>, send: Send) {
    this.#loading = loading;
    this.#send = send;
    this.#later.port1.onmessage = () => {
      this.#isScheduled = false;
      this.#attempt((stepper) => stepper.work());
    };
  }

  /** With `share`, frames go through shared memory. */
  async open(source: Source, share: boolean): Promise<Started> {
    const { module, threads: most } = await this.#loading;
    const engine = new Engine(module, source);
    const threads = engine.setThreads(most);
    const outlet = new Outlet(engine, share, this.#send);
    this.#stepper = new Stepper(engine, {
      nowMs: () => performance.now(),
      publish: (frame) => outlet.publish(frame),
      mark: (ends) => this.#send({ type: "crossed", ends }),
      report: (status) => this.#send({ type: "status", status }),
    });
    return { ...outlet.first, status: this.#stepper.status, threads, scene: engine.sceneDocument() };
  }

  control(control: Control): void {
    this.#attempt((stepper) => stepper.handle(control));
  }

  /** Gives nothing if the run has failed. */
  edit(request: Request): Reply | undefined {
    return this.#attempt((stepper) => stepper.edit(request));
  }

  #attempt<Value>(action: (stepper: Stepper) => Value): Value | undefined {
    try {
      return this.#stepper && action(this.#stepper);
    } catch (error) {
      this.#stepper = undefined;
      this.#send({ type: "failed", message: messageOf(error) });
    } finally {
      if (this.#stepper?.busy && !this.#isScheduled) {
        this.#isScheduled = true;
        this.#later.port2.postMessage(null);
      }
    }
  }
}
