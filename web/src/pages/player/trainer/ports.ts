import type { Layout, Point } from "../../../engine/protocol.ts";
import type { SceneDocument } from "../play/scene-document.ts";

export type Ports = Record<"probe" | "laparoscope", Point>;

/** A scene is a trainer if it has capsules of these two names. The `pivot` of each is its port. */
export function portsOf(layout: Layout, loaded: SceneDocument): Ports | null {
  const [probe, laparoscope] = ["probe", "laparoscope"].map((wanted) => {
    const found = layout.obstacles.flatMap(({ name }, index) => (name === wanted ? index : []));
    return found.length === 1 && layout.obstacles[found[0]].type === "capsule"
      ? loaded.obstacles?.[found[0]].pivot
      : undefined;
  });
  return probe && laparoscope ? { probe, laparoscope } : null;
}
