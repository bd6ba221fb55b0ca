import type { JSX } from "preact";
import { type Box, useBox } from "../../lib/box.ts";
import { TONES, type XY } from "../../lib/chart.ts";
import type { Findings, Mark, Tone } from "./experiments/outcome.ts";

const COLOURS: Record<Tone, string> = {
  blue: TONES[0],
  red: TONES[1],
  green: TONES[2],
  ink: TONES[5],
  faint: "#a1978a",
};
/** Darker, for text on the pale ground. */
const INKS: Record<Tone, string> = { ...COLOURS, blue: "#005a8c", red: "#a34700", green: "#006146", faint: "#655b50" };
const KEY_MOVES: Record<string, XY | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

interface Props {
  view: Findings["view"];
  marks: Mark[];
  caption: string;
  onDrag(to: XY): void;
}

/** Draws an experiment's marks, with one scale for both axes. */
export function Sketch({ view: [left, bottom, right, top], marks, caption, onDrag }: Props): JSX.Element {
  const [ref, box] = useBox();
  const { width, height } = box;
  const scale = Math.min(width / (right - left), height / (top - bottom));
  const [middleX, middleY] = [(left + right) / 2, (bottom + top) / 2];
  const toPixels = ([x, y]: XY): XY => [width / 2 + scale * (x - middleX), height / 2 - scale * (y - middleY)];
  const dragTo = (x: number, y: number): void =>
    onDrag([Math.min(right, Math.max(left, x)), Math.min(top, Math.max(bottom, y))]);

  const follow = (event: PointerEvent): void => {
    const frame = ref.current?.getBoundingClientRect();
    if (!frame || event.buttons === 0) return;
    dragTo(
      middleX + (event.clientX - frame.left - width / 2) / scale,
      middleY - (event.clientY - frame.top - height / 2) / scale,
    );
  };
  const handles = marks
    .filter(({ kind }) => kind === "handle")
    .map(({ points: [point], text }) => {
      const [x, y] = toPixels(point);
      const nudge = (event: KeyboardEvent): void => {
        const move = KEY_MOVES[event.key];
        if (!move) return;
        event.preventDefault();
        dragTo(point[0] + (move[0] * (right - left)) / 50, point[1] + (move[1] * (right - left)) / 50);
      };
      return (
        <button
          key={text}
          type="button"
          class="handle"
          aria-label={`${text}. Drag it, or move it with the arrow keys.`}
          style={{ left: `${x}px`, top: `${y}px` }}
          onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
          onPointerMove={follow}
          onKeyDown={nudge}
        />
      );
    });

  return (
    <figure class="sketch">
      <div class="drawn" ref={ref}>
        <svg
          width={width}
          height={height}
          role="img"
          aria-label={caption}
          stroke-linejoin="round"
          stroke-linecap="round"
        >
          {marks.map((mark) => draw(mark, mark.points.map(toPixels), scale, box))}
        </svg>
        {handles}
      </div>
      <figcaption>{caption}</figcaption>
    </figure>
  );
}

function pathOf(points: XY[]): string {
  return points.length > 0 ? `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}` : "";
}

function arrow([x0, y0]: XY, [x1, y1]: XY, head: number): string {
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length < 0.5) return "";
  const [dx, dy] = [x1 - x0, y1 - y0].map((along) => along * Math.min(head / length, 0.4));
  return (
    pathOf([
      [x0, y0],
      [x1, y1],
    ]) +
    pathOf([
      [x1 - dx - dy / 2, y1 - dy + dx / 2],
      [x1, y1],
      [x1 - dx + dy / 2, y1 - dy - dx / 2],
    ])
  );
}

function draw(
  { kind, tone, text, shade, radius }: Mark,
  points: XY[],
  scale: number,
  { em, stroke }: Box,
): JSX.Element | null {
  const colour = COLOURS[tone];
  const width = kind === "thin" || tone === "faint" ? stroke : stroke + 1.2;
  const line = { fill: "none", stroke: colour, "stroke-width": width };
  const inPairs = (path: (from: XY, to: XY) => string): string =>
    points.map((point, i) => (i % 2 === 1 ? path(points[i - 1], point) : "")).join("");
  const r = radius === undefined ? 0.2 * em + 2.5 : Math.max(1, radius * scale);
  const circles = (): string =>
    points.map(([x, y]) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`).join("");
  switch (kind) {
    case "line":
    case "thin":
      return <path d={pathOf(points)} {...line} />;
    case "dashed":
      return <path d={pathOf(points)} {...line} stroke-dasharray={`${2 * width + 2} ${2 * width + 2}`} />;
    case "segments":
      return <path d={inPairs((from, to) => pathOf([from, to]))} {...line} />;
    case "arrows":
      return <path d={inPairs((from, to) => arrow(from, to, 0.4 * em + 3))} {...line} />;
    case "area":
      return <path d={`${pathOf(points)}Z`} fill={colour} fill-opacity={shade ?? 0.28} />;
    case "dots":
      return <path d={circles()} fill={colour} fill-opacity={shade} />;
    case "rings":
      return <path d={circles()} {...line} />;
    case "text":
      return (
        <text x={points[0][0]} y={points[0][1] + 0.35 * em} font-size={em} text-anchor="middle" fill={INKS[tone]}>
          {text}
        </text>
      );
    case "handle":
      return null;
  }
}

/** How a mark looks, for a legend. */
export function Swatch({ kind, tone }: Pick<Mark, "kind" | "tone">): JSX.Element {
  const shapes: Partial<Record<Mark["kind"], number[]>> = {
    dots: [12, 7],
    rings: [12, 7],
    area: [2, 13, 12, 1, 22, 13],
  };
  const numbers = shapes[kind] ?? [2, 7, 22, 7];
  const points = numbers.flatMap((x, i): XY[] => (i % 2 === 0 ? [[x, numbers[i + 1]]] : []));
  return (
    <svg width="1.85em" height="1.1em" viewBox="0 0 24 14" aria-hidden="true">
      {draw({ kind, tone, points }, points, 1, { width: 24, height: 14, em: 13, stroke: 1 })}
    </svg>
  );
}
