/** Made by `tools/scenes-plugin.ts` from the files in `scenes/`. The first is what the page opens on. */
declare module "virtual:gallery" {
  export const gallery: { title: string; scenes: { id: string; name: string; description: string }[] }[];
}
