// An ordinary Three.js scene, with nothing of Pleat in it.
import * as THREE from "three";

export const scene = new THREE.Scene();
scene.background = new THREE.Color("#e9e4da");
scene.fog = new THREE.Fog("#e9e4da", 6, 16);

export const camera = new THREE.PerspectiveCamera();
camera.position.set(1.3, 1.2, 1.8);
camera.lookAt(0, 0.25, 0);

export const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

function resize(): void {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.zoom = Math.min(camera.aspect * 1.25, 1.25);
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

const sun = new THREE.DirectionalLight("white", 2);
sun.position.set(2, 4, 3);
sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
sun.shadow.normalBias = 0.02;
scene.add(sun, new THREE.HemisphereLight("white", "#8a7f70", 1.4));

/** Adds a mesh that casts and takes shadows. */
export function add<Geometry extends THREE.BufferGeometry>(
  geometry: Geometry,
  material: THREE.MeshStandardMaterialParameters,
  parent: THREE.Object3D = scene,
): THREE.Mesh<Geometry> {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ side: THREE.DoubleSide, ...material }));
  mesh.castShadow = mesh.receiveShadow = true;
  parent.add(mesh);
  return mesh;
}

add(new THREE.CircleGeometry(30).rotateX(-Math.PI / 2), { color: "#d8d0c0" }).castShadow = false;
