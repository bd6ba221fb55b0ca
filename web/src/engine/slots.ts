// Frames through shared memory, in three slots: the writer's, the reader's and a spare. Each side touches only
// its own slot and trades it for the spare in one atomic exchange, so neither waits and no frame tears.

const INDEX_BITS = 0b011;
/** Set beside the spare's index while it holds a frame that the reader has not seen. */
const FRESH = 0b100;

/** One word for the spare, then the slots. A new buffer is all zeros, so slot 0 starts as the spare. */
export function allocateSlots(frameLength: number): SharedArrayBuffer {
  return new SharedArrayBuffer(4 * (1 + 3 * frameLength));
}

function viewSlots(buffer: SharedArrayBuffer): { spare: Int32Array; slots: Float32Array[] } {
  const length = (buffer.byteLength / 4 - 1) / 3;
  return {
    spare: new Int32Array(buffer, 0, 1),
    slots: [0, 1, 2].map((slot) => new Float32Array(buffer, 4 * (1 + slot * length), length)),
  };
}

export function slotWriter(buffer: SharedArrayBuffer): (frame: Float32Array) => void {
  const { spare, slots } = viewSlots(buffer);
  let own = 1;
  return (frame) => {
    slots[own].set(frame);
    own = Atomics.exchange(spare, 0, own | FRESH) & INDEX_BITS;
  };
}

/** The reader gives the newest frame, or null if there is no new one. A frame holds until it gives another. */
export function slotReader(buffer: SharedArrayBuffer): () => Float32Array | null {
  const { spare, slots } = viewSlots(buffer);
  let own = 2;
  return () => {
    if ((Atomics.load(spare, 0) & FRESH) === 0) return null;
    own = Atomics.exchange(spare, 0, own) & INDEX_BITS;
    return slots[own];
  };
}
