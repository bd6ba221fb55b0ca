// Dragging bodies with a mouse, a pen or a finger.
import { type Camera, Plane, type Ray, Raycaster, Vector2, Vector3 } from "three";
import type { LiveBody } from "./body.ts";

/** How far beside a body a press still takes hold of it, in CSS pixels. */
const SLACK = { finger: 20, mouse: 5 };

export interface Draggable {
  bodies(): readonly LiveBody[];
  grab(body: string, vertex: number, target: Vector3): void;
  release(): void;
}

interface Hit {
  body: LiveBody;
  vertex: number;
  distance: number;
}

/** Until `signal` aborts. A press that misses every body is left to the element's other listeners, such as a camera's. */
export function listenForDrags(scene: Draggable, camera: Camera, element: HTMLElement, signal: AbortSignal): void {
  /** The pointer drags in `plane`, which faces the camera. `offset` keeps the press itself from tugging. */
  let hold: (Hit & { pointer: number; plane: Plane; offset: Vector3 }) | null = null;
  const { cursor, touchAction } = element.style;
  element.style.touchAction = "none";

  const rayThrough = ({ clientX, clientY }: PointerEvent, aside = 0): Ray => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const raycaster = new Raycaster();
    camera.updateWorldMatrix(true, false);
    raycaster.setFromCamera(
      new Vector2((2 * (clientX + aside - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      camera,
    );
    return raycaster.ray;
  };
  const release = (): void => {
    if (hold) scene.release();
    hold = null;
    element.style.cursor = cursor;
  };
  const move = (event: PointerEvent): void => {
    if (hold?.pointer !== event.pointerId) return;
    const target = rayThrough(event).intersectPlane(hold.plane, new Vector3());
    if (!scene.bodies().includes(hold.body)) release();
    else if (target) scene.grab(hold.body.name, hold.vertex, target.add(hold.offset));
  };
  const press = (event: PointerEvent): void => {
    if (!hold && event.isPrimary && event.button === 0) {
      const ray = rayThrough(event);
      const hit = pick(
        scene.bodies(),
        ray,
        rayThrough(event, event.pointerType === "touch" ? SLACK.finger : SLACK.mouse),
      );
      if (!hit) return;
      const place = new Vector3().fromArray(hit.body.positions, 3 * hit.vertex);
      const plane = new Plane().setFromNormalAndCoplanarPoint(camera.getWorldDirection(new Vector3()), place);
      const offset = place.clone().sub(ray.intersectPlane(plane, new Vector3()) ?? place);
      hold = { ...hit, pointer: event.pointerId, plane, offset };
      element.setPointerCapture(event.pointerId);
      element.style.cursor = "grabbing";
      move(event);
    }
    // Nor may a second finger turn the camera under the first.
    if (hold) event.stopImmediatePropagation();
  };

  // Capturing hears a press before the camera's controls do.
  element.addEventListener("pointerdown", press, { capture: true, signal });
  element.addEventListener("pointermove", move, { signal });
  for (const ending of ["pointerup", "pointercancel", "lostpointercapture"] as const) {
    element.addEventListener(ending, ({ pointerId }) => pointerId === hold?.pointer && release(), { signal });
  }
  signal.addEventListener("abort", () => {
    release();
    element.style.touchAction = touchAction;
  });
}

/** The vertex nearest to where `ray` first meets a face, or passes a segment or a vertex no further off than `beside` is. */
function pick(bodies: readonly LiveBody[], ray: Ray, beside: Ray): Hit | null {
  const [a, b, c, point] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  const hits: Hit[] = [];
  const nearMisses: Hit[] = [];
  for (const body of bodies) {
    const { positions, triangles, segments, radius } = body;
    const at = (vertex: number, target: Vector3): Vector3 => target.fromArray(positions, 3 * vertex);
    const hitAmong = (vertices: number[]): Hit => {
      const gap = (vertex: number): number => at(vertex, a).distanceTo(point);
      const vertex = vertices.reduce((best, next) => (gap(next) < gap(best) ? next : best));
      return { body, vertex, distance: point.distanceTo(ray.origin) };
    };
    const slack = (): number => beside.distanceToPoint(ray.closestPointToPoint(point, c));

    for (let i = 0; i < triangles.length; i += 3) {
      const corners = triangles.slice(i, i + 3);
      if (ray.intersectTriangle(at(corners[0], a), at(corners[1], b), at(corners[2], c), false, point)) {
        hits.push(hitAmong(corners));
      }
    }
    for (let i = 0; i < segments.length; i += 2) {
      const ends = segments.slice(i, i + 2);
      const miss = Math.sqrt(ray.distanceSqToSegment(at(ends[0], a), at(ends[1], b), undefined, point)) - radius;
      if (miss <= slack()) (miss <= 0 ? hits : nearMisses).push(hitAmong(ends));
    }
    for (const vertex of new Set(triangles)) {
      if (ray.distanceToPoint(at(vertex, point)) <= slack()) nearMisses.push(hitAmong([vertex]));
    }
  }
  return (hits.length > 0 ? hits : nearMisses).sort((first, second) => first.distance - second.distance)[0] ?? null;
}
