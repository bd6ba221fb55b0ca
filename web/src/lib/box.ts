import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { projector } from "./modes.ts";

/** In CSS pixels. */
export interface Box {
  width: number;
  height: number;
  /** The size of its text. */
  em: number;
  stroke: number;
}

/** Lets an SVG be drawn at the size that it is shown at, so that its text and lines never shrink. */
export function useBox(): [RefObject<HTMLDivElement | null>, Box] {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 300, height: 200 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect: box }]) => box.width > 0 && setSize(box));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  const { width, height } = size;
  return [ref, projector.value ? { width, height, em: 24, stroke: 3 } : { width, height, em: 13, stroke: 1 }];
}
