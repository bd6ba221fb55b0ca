import { Mesh, MeshLambertMaterial, PlaneGeometry, ShadowMaterial, Vector3 } from "three";

/** The radius of what is drawn of an endless plane, in radii of the scene. */
const EXTENT = 3.2;

const GRID = /* glsl */ `
  vec2 cell = (patchPlace.xy + patchPlace.z * vDisc) / gridStep;
  vec2 toLine = abs(fract(cell + 0.5) - 0.5) / fwidth(cell);
  float fade = 1.0 - smoothstep(0.3, 1.0, length(vDisc));
  diffuseColor.rgb *= 1.0 - 0.09 * fade * (1.0 - min(min(toLine.x, toLine.y), 1.0));
  diffuseColor.a = fade;
`;

// The floor lies far from most of what shades it, so its shadows are blurred much more widely than the cloth's.
const WIDE_SHADOWS = /* glsl */ `
  #include <shadowmap_pars_fragment>
  float getWideShadow(sampler2DShadow map, vec2 texels, float intensity, float bias, float blur, vec4 place) {
    if (any(greaterThan(abs(place.xyz - 0.5), vec3(0.5)))) return 1.0;
    float radius = 0.009 + 2.0 * blur / texels.x;
    float turn = PI2 * interleavedGradientNoise(gl_FragCoord.xy);
    float lit = 0.0;
    for (int i = 0; i < 16; i++) lit += textureLod(map, place.xyz + vec3(radius * vogelDiskSample(i, 16, turn), 0.0), 0.0);
    return lit / 16.0;
  }
  #define getShadow getWideShadow
`;

function withWideShadows(fragmentShader: string): string {
  return fragmentShader.replace("#include <shadowmap_pars_fragment>", WIDE_SHADOWS);
}

/** The part of its parent's plane z = 0 that lies near the scene: a ruled disc that fades into the page. */
export class Ground extends Mesh<PlaneGeometry, MeshLambertMaterial> {
  /** The disc's centre and radius, so that the lines stay where they are while it moves. */
  readonly #place = new Vector3();

  constructor(sceneRadius: number) {
    super(new PlaneGeometry(2, 2), new MeshLambertMaterial({ color: "#e4ddd2", transparent: true }));
    this.receiveShadow = true;
    this.material.depthWrite = false;
    this.material.onBeforeCompile = (shader) => {
      shader.uniforms.patchPlace = { value: this.#place };
      shader.uniforms.gridStep = { value: 2 ** Math.round(Math.log2(sceneRadius / 4)) };
      shader.vertexShader = shader.vertexShader.replace(
        "void main() {",
        "varying vec2 vDisc;\nvoid main() {\nvDisc = position.xy;",
      );
      shader.fragmentShader = withWideShadows(shader.fragmentShader)
        .replace(
          "void main() {",
          "uniform vec3 patchPlace;\nuniform float gridStep;\nvarying vec2 vDisc;\nvoid main() {",
        )
        .replace("#include <color_fragment>", GRID);
    };
  }

  centreOn(centre: Vector3, sceneRadius: number): void {
    const { x, y } = this.parent?.worldToLocal(centre.clone()) ?? centre;
    this.#place.set(x, y, EXTENT * sceneRadius);
    this.position.set(x, y, 0);
    this.scale.setScalar(EXTENT * sceneRadius);
  }
}

/** Gives depth to a scene that has no floor, without drawing one that the cloth would pass through. */
export function shadowCatcher(centre: Vector3, sceneRadius: number): Mesh {
  const material = new ShadowMaterial({ color: "#3d3222", opacity: 0.16, depthWrite: false });
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = withWideShadows(shader.fragmentShader);
  };
  const width = 2 * EXTENT * sceneRadius;
  const catcher = new Mesh(new PlaneGeometry(width, width).rotateX(-Math.PI / 2), material);
  catcher.position.copy(centre);
  catcher.receiveShadow = true;
  return catcher;
}
