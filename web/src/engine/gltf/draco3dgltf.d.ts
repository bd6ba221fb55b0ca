// The package's own entry would bring the encoder too.
declare module "draco3dgltf/draco_decoder_gltf_nodejs.js" {
  const createDecoderModule: import("draco3dgltf").DracoDecoderModule;
  export default createDecoderModule;
}
