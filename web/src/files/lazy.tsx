// The places in the player where the tools for files appear. The first visit downloads none of them.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Player } from "../ui/player.ts";

function useDownload<Module>(wanted: boolean, download: () => Promise<Module>, player: Player): Module | null {
  const [module, setModule] = useState<Module | null>(null);
  useEffect(() => {
    if (wanted) player.attempt(download().then(setModule));
  }, [wanted, download, player]);
  return wanted ? module : null;
}

const meshTools = () => import("./mesh-tools.tsx");
const exports = () => import("./exports.tsx");

export function MeshToolsSlot({ player }: { player: Player }): JSX.Element | null {
  const current = player.current.value;
  const module = useDownload(current?.source.kind === "mesh", meshTools, player);
  if (!module || current?.source.kind !== "mesh") return null;
  return <module.MeshTools key={current.id} player={player} source={current.source} layout={current.run.layout} />;
}

export function ExportsSlot({ player }: { player: Player }): JSX.Element | null {
  const current = player.current.value;
  const module = useDownload(player.exporting.value, exports, player);
  const close = (): void => {
    player.exporting.value = false;
  };
  return module && current && <module.Exports player={player} source={current.source} onClose={close} />;
}
