// The npm package: all that it exports. Metres, seconds and kilograms; y is up.
import { type Object3D, Quaternion, Vector3 } from "three";
import { Clock } from "../src/engine/clock.ts";
import type { Command } from "../src/engine/protocol.ts";
import { Binding, toSceneFile } from "./binding.ts";
import type { Link, Moment, Opened } from "./host.ts";
import { connect } from "./link.ts";
import type { Scene as SceneFile } from "./scene.js";

/** As in a scene file, but `version` may be left out, and any `mesh` may be a Three.js mesh. */
export type Scene = Omit<SceneFile, "version"> & { version?: 1 };

export type Point = readonly [x: number, y: number, z: number] | { x: number; y: number; z: number };

/** In world space. */
export interface Pose {
  position: Point;
  quaternion?: readonly [x: number, y: number, z: number, w: number] | { x: number; y: number; z: number; w: number };
}

export interface Body {
  /** x, y and z of each vertex in world space, in the input's order. Every step rewrites this same array. */
  readonly positions: Float32Array;
  readonly triangles: readonly number[];
}

export interface LoadOptions {
  /** The mesh files that the scene names, by their paths in it. */
  files?: Record<string, Uint8Array | ArrayBuffer | string>;
}

/** One running scene. In a browser it has a worker of its own. */
export class Simulation {
  readonly bodies: readonly Body[];
  readonly #link: Link;
  readonly #fps: number;
  readonly #positions: Float32Array;
  readonly #bindings: Binding[];
  readonly #clock = new Clock();
  #latest: Moment;
  #commands: Command[] = [];
  #advancing: Promise<void> | null = null;
  #disposed = false;

  /** `scene` may be the text of a scene file. Rejects with the place and the cause of each fault in it. */
  static async load(scene: Scene | string, { files = {} }: LoadOptions = {}): Promise<Simulation> {
    const { text, meshes } = typeof scene === "string" ? { text: scene, meshes: [] } : toSceneFile(scene);
    const link = connect();
    try {
      const named = Object.entries(files).map(([name, content]) => ({ name, bytes: bytesOf(content) }));
      const file = { name: "scene", bytes: bytesOf(text) };
      const opened = await link.call((host) => host.open({ kind: "scene", file, meshes: named }));
      return new Simulation(link, opened, meshes);
    } catch (error) {
      link.close();
      throw error;
    }
  }

  private constructor(link: Link, { layout, start }: Opened, meshes: ReturnType<typeof toSceneFile>["meshes"]) {
    this.#link = link;
    this.#fps = layout.fps;
    this.#latest = start;
    this.#positions = start.positions;
    let end = 0;
    this.bodies = layout.bodies.map(({ vertexCount, triangles }) => {
      const first = end;
      end += vertexCount;
      return {
        positions: this.#positions.subarray(3 * first, 3 * end),
        triangles: triangles.map((vertex) => vertex - first),
      };
    });
    this.#bindings = meshes.flatMap((mesh, body) => (mesh ? new Binding(mesh, this.bodies[body].positions) : []));
  }

  /** Simulated seconds so far. */
  get time(): number {
    return this.#latest.frame / this.#fps;
  }

  /** Repairs to the input, and whatever has given way so far. */
  get warnings(): readonly string[] {
    return this.#latest.warnings;
  }

  /** Advances one frame, and updates the meshes. Rejects if a command was refused or the run has diverged. */
  async step(): Promise<void> {
    const commands = this.#commands.splice(0);
    this.#latest = await this.#link.call((host) => host.step(commands));
    this.#positions.set(this.#latest.positions);
    for (const binding of this.#bindings) binding.update();
  }

  /**
   * Steps as many frames as have come due by `nowMs`, so that speed is the same at any refresh rate. `beforeStep`
   * gets the time at which each will end. While it works, a further call only waits for it.
   */
  advance(nowMs: number, beforeStep?: (time: number) => void): Promise<void> {
    const catchUp = async (): Promise<void> => {
      for (let due = this.#clock.tick(nowMs, this.#fps); due > 0 && !this.#disposed; due--) {
        beforeStep?.((this.#latest.frame + 1) / this.#fps);
        // A loop that is being torn down should not have to catch this.
        await this.step().catch((error: unknown) => (this.#disposed ? undefined : Promise.reject(error)));
      }
    };
    this.#advancing ??= catchUp().finally(() => {
      this.#advancing = null;
    });
    return this.#advancing;
  }

  /** Moves the named pin or obstacle there during the next step. An object gives its world pose. */
  setPose(name: string, pose: Pose | Object3D): void {
    const { position, quaternion: q = [0, 0, 0, 1] } =
      "isObject3D" in pose
        ? { position: pose.getWorldPosition(new Vector3()), quaternion: pose.getWorldQuaternion(new Quaternion()) }
        : pose;
    const quaternion = "w" in q ? [q.x, q.y, q.z, q.w] : [...q];
    this.#queue({ type: "pose", name, position: coordinatesOf(position), quaternion });
  }

  /** `gust`, from 0 to 1, is the share by which the speed wanders. */
  setWind(velocity: Point, gust = 0): void {
    this.#queue({ type: "wind", velocity: coordinatesOf(velocity), gust });
  }

  /** Coulomb's coefficient, wherever an obstacle has none of its own. */
  setFriction(friction: number): void {
    this.#queue({ type: "friction", friction });
  }

  /** Edges through triangles, by an exact test that shares nothing with the solver. */
  countCrossings(): Promise<number> {
    return this.#link.call((host) => host.countCrossings());
  }

  /** Ends the simulation and gives back its memory. The meshes keep their last shape. */
  dispose(): void {
    if (!this.#disposed) this.#link.close();
    this.#disposed = true;
  }

  /** A later command replaces an earlier one of its kind, so a paused program may go on sending them. */
  #queue(command: Command): void {
    const keyOf = (any: Command): string => `${any.type} ${"name" in any ? any.name : ""}`;
    this.#commands = [...this.#commands.filter((earlier) => keyOf(earlier) !== keyOf(command)), command];
  }
}

function coordinatesOf(point: Point): [number, number, number] {
  return "x" in point ? [point.x, point.y, point.z] : [...point];
}

function bytesOf(content: Uint8Array | ArrayBuffer | string): Uint8Array {
  return typeof content === "string" ? new TextEncoder().encode(content) : new Uint8Array(content);
}
