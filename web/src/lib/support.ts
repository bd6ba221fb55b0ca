// biome-ignore format: one section of the module on each line
/** A module whose one function returns `i8x16.splat(0)`. */
const SIMD_PROBE = new Uint8Array([
  0, 97, 115, 109, 1, 0, 0, 0,
  1, 5, 1, 96, 0, 1, 123,
  3, 2, 1, 0,
  10, 8, 1, 6, 0, 65, 0, 253, 15, 11,
]);

/** What the simulation needs and this browser lacks, if anything. */
export function missingFeature(): string | null {
  if (typeof WebAssembly !== "object") return "WebAssembly";
  if (!WebAssembly.validate(SIMD_PROBE)) return "WebAssembly SIMD";
  if (typeof Worker !== "function") return "Web Workers";
  return null;
}
