// The materials of everything but cloth.
import { MeshStandardMaterial, type WebGLProgramParametersWithUniforms } from "three";
import type { Colours } from "./palette.ts";

// Lamps alone give only sparks on a glossy surface, so it also mirrors a broad window and a pale room.
const GLOSS = /* glsl */ `
  vec3 toEye = normalize(vViewPosition);
  float window = smoothstep(0.8, 0.97, dot(reflect(-toEye, normal), normalize(vec3(-0.5, 0.75, 0.45))));
  float grazing = pow(1.0 - saturate(dot(normal, toEye)), 3.0);
  outgoingLight = mix(outgoingLight, vec3(1.0, 0.97, 0.92), 0.16 * window + 0.2 * grazing);
  #include <opaque_fragment>
`;

// `vOwn` is the place in the body's own axes, from -1 to 1.
const MARKINGS = /* glsl */ `
  uniform vec3 lining;
  uniform bool isBall;
  varying vec3 vOwn;

  // 1 where x is positive, with its edge smoothed over one pixel.
  float above(float x) {
    return clamp(x / max(fwidth(x), 1e-6) + 0.5, 0.0, 1.0);
  }

  float marking() {
    vec3 p = vOwn;
    if (isBall) {
      // A beach ball: six gores, and a cap on each pole.
      float cap = above(abs(p.y) - 0.955);
      return (1.0 - cap) * above(p.x * (p.x * p.x - 3.0 * p.z * p.z));
    }
    // Every other octant, as on the mark of a centre of mass.
    return abs(abs(above(p.x) - above(p.y)) - above(p.z));
  }
`;

function addGloss(shader: WebGLProgramParametersWithUniforms): void {
  shader.fragmentShader = shader.fragmentShader.replace("#include <opaque_fragment>", GLOSS);
}

/** Takes its colour from the instance or the vertex. */
export function cordMaterial(): MeshStandardMaterial {
  return new MeshStandardMaterial({ roughness: 0.42 });
}

export function toyMaterial({ face }: Colours): MeshStandardMaterial {
  const material = new MeshStandardMaterial({ color: face, roughness: 0.27, emissive: face, emissiveIntensity: 0.08 });
  material.onBeforeCompile = addGloss;
  return material;
}

/** Marked so that turning shows. The geometry needs the attribute `own`. */
export function rigidMaterial({ face, lining }: Colours, isBall: boolean): MeshStandardMaterial {
  const material = new MeshStandardMaterial({ color: face, roughness: 0.4 });
  material.onBeforeCompile = (shader) => {
    addGloss(shader);
    shader.uniforms.lining = { value: lining };
    shader.uniforms.isBall = { value: isBall };
    shader.vertexShader = shader.vertexShader.replace(
      "void main() {",
      "attribute vec3 own;\nvarying vec3 vOwn;\nvoid main() {\nvOwn = own;",
    );
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", `${MARKINGS}\nvoid main() {`)
      .replace("#include <color_fragment>", "diffuseColor.rgb = mix(diffuseColor.rgb, lining, marking());");
  };
  return material;
}
