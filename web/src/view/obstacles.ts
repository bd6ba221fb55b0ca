import {
  BoxGeometry,
  BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  Plane,
  SphereGeometry,
  Vector3,
} from "three";
import { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";
import type { Frame } from "../engine/frame.ts";
import type { Shape } from "../engine/protocol.ts";
import { FigureGeometry } from "./figure.ts";
import { Ground } from "./ground.ts";
import { Skin } from "./skin.ts";

const Z = new Vector3(0, 0, 1);
const CLAY = { color: "#d8c3a5", roughness: 0.55 };

/** A scene's obstacles, at the poses that they have reached. */
export class Obstacles {
  readonly group = new Group();
  readonly solids: Mesh[] = [];
  readonly #planes: { carrier: Group; ground: Ground }[] = [];

  constructor(shapes: Shape[], sceneRadius: number) {
    for (const shape of shapes) {
      const posed = new Group();
      posed.matrixAutoUpdate = false;
      this.group.add(posed);
      if (shape.type === "plane") {
        const plane = { carrier: new Group(), ground: new Ground(sceneRadius) };
        plane.carrier.quaternion.setFromUnitVectors(Z, new Vector3(...shape.normal));
        posed.add(plane.carrier.add(plane.ground));
        this.#planes.push(plane);
      } else {
        const material = new MeshStandardMaterial(CLAY);
        if (shape.type === "mesh") material.side = DoubleSide; // It may be open.
        const solid = new Mesh(solidGeometry(shape), material);
        solid.castShadow = true;
        solid.receiveShadow = true;
        posed.add(solid);
        this.solids.push(solid);
      }
    }
  }

  update({ poses, shapes }: Frame): void {
    let used = 0;
    for (const { geometry, parent } of this.solids) {
      if (!(geometry instanceof FigureGeometry)) continue;
      const skin = parent?.children[1];
      if (skin instanceof Skin) skin.follow(shapes.subarray(used));
      used += geometry.reshape(shapes.subarray(used));
    }
    for (const [index, posed] of this.group.children.entries()) posed.matrix.fromArray(poses, 16 * index);
    this.group.updateMatrixWorld(true);
  }

  /** Of the obstacle that one of `solids` draws. */
  numberOf({ parent }: Object3D): number {
    return parent ? this.group.children.indexOf(parent) : -1;
  }

  /** Draws `skin` in place of a solid, which is still what the pointer meets. */
  wear(obstacle: number, skin: Skin): void {
    const posed = this.group.children[obstacle];
    posed.children[0].visible = false;
    posed.add(skin);
  }

  centreOn(centre: Vector3, sceneRadius: number): void {
    for (const { ground } of this.#planes) ground.centreOn(centre, sceneRadius);
  }

  /** The first plane that things can lie on. */
  floor(): Plane | null {
    const planes = this.#planes.map(({ carrier }) => new Plane(Z.clone(), 0).applyMatrix4(carrier.matrixWorld));
    return planes.find((plane) => plane.normal.y > 0.5) ?? null;
  }
}

function solidGeometry(shape: Exclude<Shape, { type: "plane" }>): BufferGeometry {
  switch (shape.type) {
    case "sphere":
      return new SphereGeometry(shape.radius, 48, 32);
    case "box":
      return new BoxGeometry(...shape.size);
    case "cylinder":
      return new CylinderGeometry(shape.radius, shape.radius, shape.length, 64);
    case "capsule":
      return new CapsuleGeometry(shape.radius, shape.length, 8, 24);
    case "mesh": {
      if (shape.deforms) return new FigureGeometry(shape.positions.length, shape.triangles);
      const geometry = new BufferGeometry().setIndex(shape.triangles);
      geometry.setAttribute("position", new Float32BufferAttribute(shape.positions, 3));
      // `toCreasedNormals` merges corners within 0.01 units, so it is shown the mesh at a size where that is nothing.
      geometry.computeBoundingSphere();
      const zoom = 1000 / (geometry.boundingSphere?.radius ?? 1);
      return toCreasedNormals(geometry.scale(zoom, zoom, zoom), Math.PI / 4).scale(1 / zoom, 1 / zoom, 1 / zoom);
    }
  }
}
