import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from "d3-scale";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Box, useBox } from "../lib/box.ts";
import { type Axis, type Chart, DASHES, type Series, TONES, toCsv, type XY } from "../lib/chart.ts";
import { download } from "../lib/download.ts";
import { formatNumber, thinned } from "../lib/format.ts";
import "./parts.css";

type Scale = ScaleContinuousNumeric<number, number>;
const INK = "#2b2520";
const GUIDE = "#7b7165";
/** Of each series. A longer table is slow to draw while it plays. */
const MAX_ROWS = 51;
const FONT = "system-ui, sans-serif";

interface Props {
  chart: Chart;
  /** An x to mark. */
  cursor?: number;
  /** Leaves out the data, and keeps the axes. */
  concealed?: boolean;
}

export function Plot({ chart, cursor, concealed }: Props): JSX.Element {
  const [ref, box] = useBox();
  const [tabled, setTabled] = useState(false);
  const name = chart.y.label.replace(/\W+/g, "-").toLowerCase();
  const saveImage = (): void => {
    const svg = ref.current?.querySelector("svg");
    if (svg) download(`${name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(svg));
  };
  return (
    <figure class="plot">
      <div class="drawn" ref={ref}>
        <Drawing chart={chart} cursor={cursor} concealed={concealed} box={box} />
        {tabled && !concealed && <Table chart={chart} />}
      </div>
      <div class="exports">
        <button type="button" disabled={concealed} aria-pressed={tabled} onClick={() => setTabled(!tabled)}>
          Table
        </button>
        <button type="button" disabled={concealed} onClick={() => download(`${name}.csv`, "text/csv", toCsv(chart))}>
          CSV
        </button>
        <button type="button" disabled={concealed} onClick={saveImage}>
          Image
        </button>
      </div>
    </figure>
  );
}

function scaleFor({ log, range }: Axis, values: number[]): Scale {
  const drawable = values.filter((value) => Number.isFinite(value) && (!log || value > 0));
  const low = drawable.reduce((a, b) => Math.min(a, b), drawable[0] ?? 1);
  const high = drawable.reduce((a, b) => Math.max(a, b), low);
  if (log)
    return range
      ? scaleLog().domain(range)
      : scaleLog()
          .domain([low / 1.01, high * 1.01])
          .nice();
  // Rounding in a constant must not be blown up into a trend.
  const isFlat = high - low <= 1e-3 * Math.abs(high) || high - low < 1e-9;
  const margin = isFlat ? Math.max(0.1 * Math.abs(high), 1e-3) : 0;
  const ends = isFlat && Math.abs(high) < 1e-9 ? [0, 1] : [low - margin, high + margin];
  return range ? scaleLinear().domain(range) : scaleLinear().domain(ends).nice(4);
}

/** Powers of ten, and their doubles and halves if there would be too few. */
function logTicks([low, high]: number[]): number[] {
  const first = Math.floor(Math.log10(low));
  const powers = Array.from({ length: Math.ceil(Math.log10(high)) - first + 1 }, (_, i) => first + i);
  const within = (digits: number[]): number[] =>
    powers.flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`))).filter((v) => v >= low && v <= high);
  return within([1]).length > 1 ? within([1]) : within([1, 2, 5]);
}

function ticksOf(scale: Scale, log: boolean | undefined, room: number): number[] {
  const most = Math.max(2, Math.floor(room));
  const ticks = log ? logTicks(scale.domain()) : scale.ticks(most);
  return ticks.filter((_, index) => index % Math.ceil(ticks.length / (most + 1)) === 0);
}

const ruler = document.createElement("canvas").getContext("2d");

/** In ems. */
function widthOf(text: string): number {
  if (!ruler) return text.length;
  ruler.font = `20px ${FONT}`;
  return ruler.measureText(text).width / 20;
}

/** Cut short with an ellipsis, if it is wider than `ems`. */
function fitted(text: string, ems: number): string {
  let length = text.length;
  while (length > 1 && widthOf(text.slice(0, length)) > ems - (length < text.length ? 1 : 0)) length--;
  return length < text.length ? `${text.slice(0, length)}…` : text;
}

/** Keeps the lowest and highest of each run of points, so that a spike survives. */
function envelope(points: XY[], runs: number): XY[] {
  const length = Math.floor(points.length / runs);
  if (length < 3) return points;
  const kept: XY[] = [];
  for (let at = 0; at < points.length; at += length) {
    const run = points.slice(at, at + length).sort((a, b) => a[1] - b[1]);
    kept.push(...[run[0], run[run.length - 1]].sort((a, b) => a[0] - b[0]));
  }
  return kept;
}

/** Styled by attributes alone, so that it looks the same when saved. */
function Drawing({ chart, cursor, concealed, box }: Props & { box: Box }): JSX.Element {
  const { width, height, em, stroke } = box;
  const along = (axis: number, list: Series[]): number[] => list.flatMap(({ points }) => points.map((p) => p[axis]));
  const sound = chart.series.filter(({ diverged }) => !diverged);
  const x = scaleFor(chart.x, along(0, chart.series));
  const y = scaleFor(chart.y, along(1, sound.length > 0 ? sound : chart.series));

  let [across, row] = [0, 0];
  const keys = chart.series.map((series, index) => {
    const room = (widthOf(series.name) + 2.6) * em;
    if (across > 0 && across + room > width) [across, row] = [0, row + 1];
    across += room;
    return { series, look: lookOf(series, index, stroke), left: across - room, top: (2.2 + 1.2 * row) * em };
  });
  const [top, bottom] = [(3.2 + 1.2 * row) * em, height - 2.7 * em];
  const yTicks = ticksOf(y.range([bottom, top]), chart.y.log, (bottom - top) / (2.2 * em));
  const left = (Math.max(1, ...yTicks.map((tick) => widthOf(formatNumber(tick)))) + 0.6) * em;
  const right = width - Math.max(1, 0.2 + widthOf(formatNumber(x.domain()[1])) / 2) * em;
  const xTicks = ticksOf(x.range([left, right]), chart.x.log, (right - left) / (4.5 * em));
  y.clamp(true);
  const placed = (points: XY[]): XY[] =>
    envelope(points, 400)
      .map(([a, b]): XY => [x(a), y(b)])
      .filter(([a, b]) => a >= left - 1 && a <= right + 1 && Number.isFinite(b));

  return (
    <svg
      width={width}
      height={height}
      role="img"
      aria-label={`${chart.y.label} against ${chart.x.label}`}
      font-size={em}
      font-family={FONT}
      fill={INK}
    >
      <text y={em} font-weight="600">
        {chart.y.label}
      </text>
      {yTicks.map((tick) => (
        <g key={tick}>
          <path d={`M${left} ${y(tick)}H${right}`} stroke="#e9e3d7" stroke-width={stroke} />
          <text x={left - 0.4 * em} y={y(tick) + 0.35 * em} text-anchor="end">
            {concealed ? "" : formatNumber(tick)}
          </text>
        </g>
      ))}
      {xTicks.map((tick) => (
        <text key={tick} x={x(tick)} y={bottom + 1.2 * em} text-anchor="middle">
          {concealed ? "" : formatNumber(tick)}
        </text>
      ))}
      <text x={(left + right) / 2} y={height - 0.3 * em} text-anchor="middle">
        {chart.x.label}
      </text>
      <path d={`M${left} ${top}V${bottom}H${right}`} fill="none" stroke={GUIDE} stroke-width={stroke} />
      {!concealed && cursor !== undefined && x(cursor) >= left && x(cursor) <= right && (
        <path d={`M${x(cursor)} ${top}V${bottom}`} stroke={GUIDE} stroke-width={stroke} />
      )}
      {concealed && (
        <text x={(left + right) / 2} y={(top + bottom) / 2 + em} font-size={3 * em} text-anchor="middle" fill={GUIDE}>
          ?
        </text>
      )}
      {!concealed &&
        keys.map(({ series, look, left: keyLeft, top: keyTop }) => (
          <g key={series.name}>
            <path d={`M${keyLeft} ${keyTop - 0.35 * em}h${1.5 * em}`} {...look} />
            <text x={keyLeft + 1.8 * em} y={keyTop}>
              {fitted(series.name, width / em - 1.8)}
            </text>
            <polyline points={placed(series.points).join(" ")} {...look} />
            {(series.style === "marked" || series.points.length === 1) &&
              placed(series.points).map(([cx, cy]) => (
                <circle key={`${cx} ${cy}`} cx={cx} cy={cy} r={2.5 + stroke} fill={look.stroke} />
              ))}
          </g>
        ))}
    </svg>
  );
}

function lookOf(
  { style, tone }: Series,
  index: number,
  stroke: number,
): Record<string, string | number> & { stroke: string } {
  const width = style === "guide" ? stroke : stroke + 1;
  const slot = (tone ?? index) % TONES.length;
  return {
    fill: "none",
    stroke: style === "guide" ? GUIDE : TONES[slot],
    "stroke-width": width,
    "stroke-linejoin": "round",
    "stroke-dasharray": DASHES[slot].map((length) => length * (stroke + 1)).join(" "),
  };
}

function Table({ chart: { x, y, series } }: { chart: Chart }): JSX.Element {
  const rows = (most: number): number => series.reduce((sum, { points }) => sum + Math.min(most, points.length), 0);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div class="table" tabIndex={0}>
      <table>
        {rows(MAX_ROWS) < rows(Infinity) && (
          <caption>
            {rows(MAX_ROWS)} of {formatNumber(rows(Infinity))} rows, evenly spread. The CSV file has them all.
          </caption>
        )}
        <thead>
          <tr>
            {["Series", x.label, y.label].map((label) => (
              <th key={label}>{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {series.flatMap(({ name, points }) =>
            thinned(points, MAX_ROWS).map(([a, b]) => (
              <tr key={`${name} ${a} ${b}`}>
                <td>{name}</td>
                <td>{formatNumber(a)}</td>
                <td>{formatNumber(b)}</td>
              </tr>
            )),
          )}
        </tbody>
      </table>
    </div>
  );
}
