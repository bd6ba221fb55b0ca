// The keys of a scene that the page's tools read. See `docs/scene-format.md`.
import type { Point } from "../../../engine/protocol.ts";

interface Placed {
  position?: Point;
  rotation?: Point;
  scale?: number;
}

export interface SceneDocument {
  gravity?: Point;
  contact?: { friction?: number; thickness?: number };
  wind?: { velocity?: Point; gust?: number };
  bodies: (Placed & { material?: Record<string, unknown>; selfCollision?: boolean; pins?: { name?: string }[] })[];
  obstacles?: (Placed & {
    friction?: number;
    keyframes?: unknown[];
    pivot?: Point;
    mesh?: unknown;
    animation?: { clip?: string | number };
  })[];
}
