// The surgery trainer's controls (Raghupathi 2006, section 3.2). Downloaded with its scene.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Vector2 } from "three";
import { type Action, actionButton, useActionKeys } from "../../../components/actions.tsx";
import { ARROWS } from "../../../view/crosshair.ts";
import type { Workshop } from "../play/workshop.ts";
import type { Player } from "../player.ts";
import type { Ports } from "./ports.ts";
import { Surgery } from "./surgery.ts";
import "./trainer.css";

/** Of one press of a key or a button. */
const STRIDE = { pixels: 16, metres: 0.02 };
const METRES_PER_WHEEL_PIXEL = 2e-4;
/** Twice the most that it is shown at. */
const INSET_PIXELS = 340;

interface Props {
  player: Player;
  workshop: Workshop;
  ports: Ports;
}

/** Takes the pointer, the wheel and the arrows before the canvas hears them, until the result is called. */
function listen(surgery: Surgery, element: HTMLElement): () => void {
  const end = new AbortController();
  const options = { capture: true, signal: end.signal, passive: false };
  const canvas = element.querySelector("canvas") as HTMLCanvasElement;
  let drag: { pointer: number; pixel: Vector2 } | null = null;
  const pixelOf = ({ offsetX, offsetY }: PointerEvent): Vector2 => new Vector2(offsetX, offsetY);
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    act: (event: HTMLElementEventMap[Type]) => void,
  ): void => {
    const listener = (event: HTMLElementEventMap[Type]): void => {
      event.stopPropagation();
      act(event);
    };
    element.addEventListener(type, listener, options);
  };
  on("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    drag = { pointer: event.pointerId, pixel: pixelOf(event) };
    surgery.reachFor(drag.pixel);
  });
  on("pointermove", (event) => {
    if (event.pointerId !== drag?.pointer) return;
    const { x, y } = pixelOf(event).sub(drag.pixel);
    drag.pixel = pixelOf(event);
    surgery.slide(x, y);
  });
  on("lostpointercapture", () => {
    drag = null;
  });
  on("wheel", (event) => {
    event.preventDefault();
    surgery.insert(-event.deltaY * METRES_PER_WHEEL_PIXEL);
  });
  const onKey = (event: KeyboardEvent): void => {
    const isTaken = event.target instanceof Element && event.target.closest("input, select, dialog");
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    const way = ARROWS[event.key];
    const depth = { "+": 1, "=": 1, "-": -1 }[event.key];
    if (way) surgery.slide(STRIDE.pixels * way[0], STRIDE.pixels * way[1]);
    else if (depth) surgery.insert(depth * STRIDE.metres);
    else if (event.key === "Enter" && event.target === canvas) surgery.toggleGrasp();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("keydown", onKey, options);
  return () => end.abort();
}

export function Trainer({ player, workshop, ports }: Props): JSX.Element {
  const { viewport } = player;
  const surgery = useMemo(() => new Surgery(workshop, viewport, ports), [workshop]);
  const inset = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => surgery.direct(inset.current as HTMLCanvasElement), [surgery]);
  useLayoutEffect(() => listen(surgery, viewport.element), [surgery]);
  useLayoutEffect(() => surgery.restart(), [surgery, workshop.attempt.value]);

  const take = (label: string, name: "probe" | "scope", icon: Action["icon"], key: string): Action => ({
    label,
    icon,
    keys: [key],
    pressed: surgery.inHand.value === name,
    run: () => {
      surgery.inHand.value = name;
    },
  });
  const actions: Action[] = [
    take("Probe", "probe", "probe", "1"),
    take("Camera", "scope", "eye", "2"),
    { label: "In", icon: "add", keys: ["+"], run: () => surgery.insert(STRIDE.metres) },
    { label: "Out", icon: "minus", keys: ["-"], run: () => surgery.insert(-STRIDE.metres) },
    {
      label: "Grasp",
      icon: "grasp",
      keys: ["G"],
      pressed: surgery.held.value !== null,
      run: () => surgery.toggleGrasp(),
    },
  ];
  const throughScope = surgery.throughScope.value;
  const swap: Action = {
    label: throughScope ? "Look from outside" : "Look through the laparoscope",
    icon: "eye",
    keys: ["V"],
    run: () => surgery.swapViews(),
  };
  useActionKeys([...actions, swap]);
  return (
    <>
      <div class="eyepiece" data-through-scope={throughScope}>
        <button
          type="button"
          aria-label={swap.label}
          title={`${swap.label} (V)`}
          aria-keyshortcuts="V"
          onClick={swap.run}
        >
          <canvas ref={inset} width={INSET_PIXELS} height={INSET_PIXELS} />
        </button>
      </div>
      <div class="instruments">
        <Report player={player} surgery={surgery} />
        <fieldset class="dock" aria-label="Instruments">
          {actions.map(actionButton)}
        </fieldset>
      </div>
    </>
  );
}

function Report({ player, surgery }: { player: Player; surgery: Surgery }): JSX.Element {
  void player.frameNumber.value; // It follows the simulation.
  return <p>{surgery.report}</p>;
}
