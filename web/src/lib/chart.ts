// What a plot shows. It is plain data, so that a worker can make it.

export type XY = [x: number, y: number];

export interface Axis {
  label: string;
  log?: boolean;
  /** By default, that of the data. */
  range?: XY;
}

export interface Series {
  name: string;
  points: XY[];
  /** A guide is what theory expects; marked lines have a dot on each point. */
  style?: "guide" | "marked";
  /** Which colour and dash it has; by default its place in the list. */
  tone?: number;
  /** It has diverged, so it sets the y axis only if no other series is there to. */
  diverged?: boolean;
}

export interface Chart {
  x: Axis;
  y: Axis;
  series: Series[];
}

/** Okabe and Ito's colours, without those that are faint on white. Each goes with a dash, so none stands alone. */
export const TONES = ["#0072b2", "#d55e00", "#00805d", "#b0558a", "#b87d00", "#2b2520"];
export const DASHES = [[], [3, 1.5], [1, 1.5], [4, 1.5, 1, 1.5], [6, 2], [2, 3]];

export function toCsv({ x, y, series }: Chart): string {
  const quote = (text: string): string => `"${text.replaceAll('"', '""')}"`;
  const rows = series.flatMap(({ name, points }) => points.map((point) => [quote(name), ...point]));
  return `${[["series", x.label, y.label].map(quote), ...rows].map((row) => row.join(",")).join("\n")}\n`;
}
