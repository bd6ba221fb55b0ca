// Puts a student's functions into an engine's pipeline, in place of the methods whose roles they play.
import type { Engine, Module } from "../engine/engine.ts";
import type { FunctionName, Layout } from "../engine/protocol.ts";
import { FUNCTION_NAMES, FUNCTIONS } from "./roles.ts";
import { Sandbox } from "./sandbox.ts";

/** In the units of `Sandbox.work`: a few seconds on a laptop. */
const WORK_PER_FRAME = 10_000;
/** These work out the forces at several places within a step. */
const MULTISTAGE = ["midpoint", "rk4"];

/** The engine must be alone in its module, and at its start. Rejects with the line of a fault, or with a refusal. */
export async function attachCode(engine: Engine, wasm: Module, code: string): Promise<void> {
  const copy = (address: number, count: number): ArrayBuffer => wasm.HEAPU8.slice(address, address + 8 * count).buffer;
  let call = 0;
  let heard = new ArrayBuffer(0);
  let fault = "";
  const send = (message: string | ArrayBuffer): void => {
    const numbers = new Float64Array(message as ArrayBuffer);
    const address = wasm._pleat_script_receive(call, numbers.length);
    new Float64Array(wasm.HEAPU8.buffer, address, numbers.length).set(numbers);
  };
  const sandbox = await Sandbox.open("roles.js", (question) => {
    if (!call) throw new Error("this step has ended, so it can no longer be asked");
    send(question);
    wasm._pleat_script_answer(call);
    return heard;
  });
  sandbox.allow(WORK_PER_FRAME);
  const defined = String(sandbox.load(code, FUNCTION_NAMES)).split(" ");
  const functions = FUNCTION_NAMES.filter((name) => defined.includes(name));
  const refusal = refusalOf(functions, engine.layout);
  if (refusal) throw new Error(refusal);

  // No exception may cross the core, so the fault waits here until the step has ended.
  const succeeds = (action: () => void): boolean => {
    try {
      action();
    } catch (error) {
      fault ||= (error as Error).message;
    }
    return !fault;
  };
  const script = {
    run(own: number, address: number, count: number): boolean {
      call = own;
      const succeeded = !fault && succeeds(() => send(sandbox.call("run", copy(address, count))));
      call = 0;
      return succeeded;
    },
    hear(address: number, count: number): void {
      heard = copy(address, count);
    },
  };
  Object.assign(wasm, { script });
  engine.useScript(functions, (step) => {
    fault = "";
    sandbox.allow(WORK_PER_FRAME);
    succeeds(() => sandbox.call("beginFrame", String(engine.frame()[0])));
    const report = step();
    for (const line of sandbox.printed.splice(0)) console.log(line);
    return { ...report, divergence: fault || report.divergence };
  });

  const roles: string[] = functions.map((name) => FUNCTIONS[name]);
  // A narrow phase with one of its two functions leaves the other kind of pair to the built-in method.
  const isShared = functions.includes("vertexFace") !== functions.includes("edgeEdge");
  const replaced = engine
    .catalogue()
    .filter(({ role }) => roles.includes(role) && !(role === "narrowPhase" && isShared));
  engine.layout.running = engine.layout.running.filter((id) => !replaced.some((method) => method.id === id));
  engine.layout.ownFunctions = functions;
}

/** Why one of the functions would never be called, or would not do what the pane's name says. */
function refusalOf(functions: FunctionName[], { running, solver }: Layout): string | null {
  if (functions.length === 0) return `The code must define one of these functions: ${FUNCTION_NAMES.join(", ")}`;
  const among = (...names: FunctionName[]): FunctionName | undefined => functions.find((name) => names.includes(name));
  const colliding = among("findPairs", "vertexFace", "edgeEdge", "correct");
  if (colliding && solver.response.includes("none"))
    return `With the response "none" nothing looks for collisions, so ${colliding} would never run. Choose another under Methods`;
  const moving = among("advance", "force", "springForce");
  if (moving && running.includes("qp-collide") && !among("correct"))
    return `"qp-collide" integrates by itself, so ${moving} would never run. Choose another response under Methods`;
  const stages = running.find((id) => MULTISTAGE.includes(id));
  if (moving && stages && !among("advance"))
    return `${moving} is called once in a step, and "${stages}" needs the forces more often. Choose another integrator under Methods, or write advance too`;
  return null;
}
