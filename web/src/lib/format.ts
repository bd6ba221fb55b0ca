export const withCommas = new Intl.NumberFormat("en").format;

/** Four significant digits, or `decimals` places, with a true minus sign. */
export function formatNumber(value: number, decimals?: number): string {
  const size = Math.abs(value);
  let text: string;
  if (size >= 1e7 || (decimals === undefined && size > 0 && size < 1e-4)) {
    text = value.toExponential(1).replace(".0e", "e").replace("+", "");
  } else if (decimals !== undefined) {
    text = value.toFixed(decimals).replace(/^-(?=[0.]*$)/, "");
  } else {
    text = size >= 1000 ? withCommas(Math.round(value)) : String(Number(value.toPrecision(4)));
  }
  return text.replaceAll("-", "−");
}

export function counted(number: number, noun: string): string {
  return `${withCommas(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** At most `most` of the items, evenly spread, with the first and the last. */
export function thinned<Item>(items: Item[], most: number): Item[] {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, i) => items[Math.round((i * (items.length - 1)) / (most - 1))]);
}
