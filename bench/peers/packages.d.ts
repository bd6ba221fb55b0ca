// The type check does not install the other engines, so it knows nothing of their interfaces.
declare module "jolt-physics/wasm-compat";
declare module "@mujoco/mujoco";
declare module "@dimforge/rapier3d-simd-compat";
