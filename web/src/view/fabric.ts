import { Color, DoubleSide, MeshPhysicalMaterial, ShaderChunk, type Texture, type Vector2 } from "three";

import { type Colours, PRINTS } from "./palette.ts";

const PATTERN = /* glsl */ `
  uniform vec3 lining;
  uniform int design;
  uniform vec2 fabricSize;
  varying vec2 vChart;

  // 1 within halfWidth of zero, with its edge smoothed over one pixel.
  float band(float x, float halfWidth, float pixel) {
    return clamp((halfWidth - abs(x)) / pixel + 0.5, 0.0, 1.0) - clamp((-halfWidth - abs(x)) / pixel + 0.5, 0.0, 1.0);
  }

  float noise(vec2 p) {
    return fract(sin(dot(floor(p), vec2(12.9898, 78.233))) * 43758.5453) - 0.5;
  }

  // How much darker the cloth is, and how much of the trim's colour it has, at p from the middle of one repeat.
  vec2 printAt(vec2 p, vec2 repeat, vec2 pixel) {
    float blur = max(pixel.x, pixel.y);
    if (design == ${PRINTS.indexOf("plaid")}) {
      float fine = max(band(p.x, 0.002, pixel.x), band(p.y, 0.002, pixel.y));
      return vec2(band(p.x, 0.03, pixel.x) + band(p.y, 0.03, pixel.y), 0.4 * fine);
    }
    if (design == ${PRINTS.indexOf("stripes")}) {
      return vec2(0.0, 0.75 * max(band(p.x, 0.018, pixel.x), band(abs(p.x) - 0.034, 0.003, pixel.x)));
    }
    if (design == ${PRINTS.indexOf("dots")}) {
      return vec2(0.0, 0.85 * band(min(length(p), length(abs(p) - repeat / 2.0)), 0.019, blur));
    }
    if (design == ${PRINTS.indexOf("gingham")}) {
      return vec2(0.0, 0.3 * (band(p.x, repeat.x / 4.0, pixel.x) + band(p.y, repeat.y / 4.0, pixel.y)));
    }
    float zigzag = p.y - 0.5 * (abs(p.x) - repeat.x / 4.0);
    return vec2(1.5 * band(zigzag + 0.028, 0.01, blur), 0.7 * band(zigzag, 0.012, blur));
  }

  vec3 fabricColour(vec3 face) {
    // Lengths are in shorter sides, so that a napkin and a sail carry the same design.
    bool isSheet = fabricSize.x > 0.0;
    vec2 size = isSheet ? fabricSize / min(fabricSize.x, fabricSize.y) : vec2(1.0);
    vec2 place = vChart * size;
    vec2 pixel = max(fwidth(place), 1e-6);

    // The far side of a fold can win a sample at its outline, where a garment's lining would show as pale specks.
    float awayness = -dot(normalize(vNormal), normalize(vViewPosition));
    float lined = gl_FrontFacing ? 0.0 : isSheet ? 1.0 : smoothstep(0.3, 0.6, awayness);
    vec3 colour = mix(face, lining, lined);
    vec3 trim = mix(lining, face, lined);
    #ifdef USE_MAP
    // The visitor's picture, which shows more faintly from behind.
    vec4 ink = texture2D(map, vMapUv);
    colour = mix(vec3(0.93, 0.9, 0.84), ink.rgb, ink.a * (gl_FrontFacing ? 1.0 : 0.85));
    #else
    if (isSheet) {
      // A print shows stretch and shear; a border shows where the hem has got to.
      vec2 repeats = round(size * 6.0);
      vec2 inked = printAt((fract(vChart * repeats) - 0.5) * size / repeats, size / repeats, pixel);
      vec2 toHem = min(place, size - place);
      float border = max(band(toHem.x, 0.012, pixel.x), band(toHem.y, 0.012, pixel.y));
      colour = mix(colour * (1.0 - (gl_FrontFacing ? 0.2 : 0.07) * inked.x), trim, max(inked.y, 0.9 * border));
    } else {
      colour = mix(colour, trim, 0.9 * (band(place.x - 0.022, 0.008, pixel.x) + band(place.x - 0.039, 0.002, pixel.x)));
    }
    #endif

    // Uneven threads, faded out before they would shimmer.
    vec2 thread = place * 420.0;
    float slub = noise(thread * vec2(1.0, 0.06)) + noise(thread * vec2(0.06, 1.0));
    return colour * (1.0 + 0.14 * slub * (1.0 - smoothstep(0.6, 1.6, 420.0 * max(pixel.x, pixel.y))));
  }
`;

// Three.js avoids shadow acne by looking up shadows a little way along the normal. A sheet has two sides, so
// the way must be towards the light.
const TWO_SIDED_SHADOWS = ShaderChunk.shadowmap_vertex.replace(
  "shadowWorldNormal * directionalLightShadows[ i ].shadowNormalBias",
  // The depth row of the shadow matrix points away from the light.
  "faceforward( shadowWorldNormal, shadowWorldNormal, transpose( directionalShadowMatrix[ i ] )[ 2 ].xyz ) * directionalLightShadows[ i ].shadowNormalBias",
);

/** Puts a picture in place of a fabric's print. The geometry then needs `uv`. */
export function printOn(fabric: MeshPhysicalMaterial, picture: Texture): void {
  fabric.map = picture;
  fabric.sheenColor.set("#444444");
}

/** Woven cloth with a lining. The geometry needs the `chart` attribute that `chartFabric` fills. */
export function fabricMaterial({ face, lining, print }: Colours, size: Vector2): MeshPhysicalMaterial {
  const material = new MeshPhysicalMaterial({
    color: face,
    side: DoubleSide,
    roughness: 0.75,
    specularIntensity: 0.3,
    sheen: 0.6,
    sheenRoughness: 0.45,
    sheenColor: face.clone().lerp(new Color("white"), 0.25),
  });
  material.onBeforeCompile = (shader) => {
    shader.uniforms.lining = { value: lining };
    shader.uniforms.design = { value: PRINTS.indexOf(print) };
    shader.uniforms.fabricSize = { value: size };
    shader.vertexShader = shader.vertexShader
      .replace("void main() {", "attribute vec2 chart;\nvarying vec2 vChart;\nvoid main() {\nvChart = chart;")
      .replace("#include <shadowmap_vertex>", TWO_SIDED_SHADOWS);
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", `${PATTERN}\nvoid main() {`)
      .replace("#include <map_fragment>", "")
      .replace("#include <color_fragment>", "diffuseColor.rgb = fabricColour(diffuseColor.rgb);");
  };
  return material;
}
