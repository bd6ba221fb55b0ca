// Times loading a closed OBJ as a soft body in WebAssembly: reading it, the tetrahedra and the solver's set-up.
import { readFileSync } from "node:fs";
import { Engine } from "../src/engine/engine.ts";

const [path, cell] = process.argv.slice(2);
const body = { type: "soft", mesh: path, cell: cell ? Number(cell) : undefined };
const file = { name: "soft.json", bytes: new TextEncoder().encode(JSON.stringify({ version: 1, bodies: [body] })) };
const meshes = [{ name: path, bytes: readFileSync(path) }];

const start = process.cpuUsage();
const { layout } = await Engine.load({ kind: "scene", file, meshes });
const { user, system } = process.cpuUsage(start);
console.log(`${layout.vertexCount} vertices in ${((user + system) / 1e6).toFixed(2)} s of CPU, from a cold start`);
