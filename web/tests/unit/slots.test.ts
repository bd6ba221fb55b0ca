import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { expect, test } from "vitest";
import { allocateSlots, slotReader, slotWriter } from "../../src/engine/slots.ts";

test("the reader gets the newest frame once, and keeps it while the writer goes on", () => {
  const buffer = allocateSlots(2);
  const [write, read] = [slotWriter(buffer), slotReader(buffer)];
  expect(read()).toBeNull();
  write(Float32Array.of(1, 1));
  write(Float32Array.of(2, 2));
  const held = read();
  expect(read()).toBeNull();
  for (let frame = 3; frame < 10; frame++) write(Float32Array.of(frame, frame));
  expect([...held]).toEqual([2, 2]);
  expect([...read()]).toEqual([9, 9]);
});

test("no frame tears or goes backwards while another thread writes flat out", async () => {
  const length = 20_000;
  const buffer = allocateSlots(length);
  const writer = new Worker(
    `const { workerData: { module, buffer, length } } = require("node:worker_threads");
     import(module).then(({ slotWriter }) => {
       const [write, frame] = [slotWriter(buffer), new Float32Array(length)];
       for (let number = 1; ; number++) write(frame.fill(number));
     });`,
    { eval: true, workerData: { module: import.meta.resolve("../../src/engine/slots.ts"), buffer, length } },
  );
  await once(writer, "online");
  const read = slotReader(buffer);
  const seen = [];
  let torn = 0;
  while (seen.length < 300) {
    const frame = read();
    if (!frame) {
      await new Promise(setImmediate);
      continue;
    }
    const number = frame[0];
    seen.push(number);
    if (frame.some((value) => value !== number)) torn++;
  }
  await writer.terminate();
  expect(torn).toBe(0);
  expect(seen.every((number, i) => i === 0 || number > seen[i - 1])).toBe(true);
});
