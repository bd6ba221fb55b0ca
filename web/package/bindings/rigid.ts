import { type Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Binding, LiveBody } from "../body.ts";
import { isSheared, placementOf, rigidMatrix, worldMatrixOf } from "../meshes.ts";

/** A change of scale below this share is rounding, and is not written. */
const SCALE_TOLERANCE = 1e-6;

/** Moves an object with a rigid body. Its geometry is untouched, so others may share that. */
export class RigidBinding implements Binding {
  readonly #object: Object3D;
  readonly #body: LiveBody;
  readonly #shape: Matrix4;

  /** The object's world matrix will be the body's pose times `shape`. */
  constructor(object: Object3D, body: LiveBody, shape: Matrix4) {
    this.#object = object;
    this.#body = body;
    this.#shape = shape;
  }

  update(): void {
    const [object, { pose }] = [this.#object, this.#body];
    if (!pose) return;
    const local = rigidMatrix(new Vector3(...pose.position), new Quaternion(...pose.quaternion).normalize());
    local.multiply(this.#shape);
    if (object.parent) local.premultiply(worldMatrixOf(object.parent).clone().invert());
    const { position, quaternion, shape } = placementOf(local);
    object.position.copy(position);
    object.quaternion.copy(quaternion);
    const scale = new Vector3(...[0, 5, 10].map((i) => shape.elements[i]));
    if (scale.distanceTo(object.scale) > SCALE_TOLERANCE * scale.length()) object.scale.copy(scale);
    // Under an unevenly scaled parent, only a whole matrix can keep it rigid.
    if (isSheared(shape)) object.matrixAutoUpdate = false;
    object.matrix.copy(local);
    object.updateMatrixWorld(true);
  }
}
