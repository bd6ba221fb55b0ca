// The places in the player where the tools for files, and the trainer, appear. The first visit downloads none of them.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { downloadError } from "../../../engine/protocol.ts";
import type { Player } from "../player.ts";

/** `giveUp` is called if it fails. It is tried again whenever `wanted` becomes true, or `occasion` changes. */
function useDownload<Module>(
  wanted: boolean,
  download: () => Promise<Module>,
  giveUp: (cause: unknown) => void,
  occasion?: unknown,
): Module | null {
  const [module, setModule] = useState<Module | null>(null);
  useEffect(() => {
    if (wanted) download().then(setModule, giveUp);
  }, [wanted, download, occasion]);
  return wanted ? module : null;
}

const meshTools = () => import("./mesh-tools.tsx");
const exports = () => import("./exports.tsx");
const trainer = () => import("../trainer/trainer.tsx");

export function TrainerSlot({ player }: { player: Player }): JSX.Element | null {
  const current = player.current.value;
  const giveUp = (): void => {
    player.error.value = downloadError("The trainer's controls could not be downloaded").message;
  };
  const module = useDownload(Boolean(current?.workshop.ports), trainer, giveUp, current);
  return module && current?.workshop.ports ? (
    <module.Trainer player={player} workshop={current.workshop} ports={current.workshop.ports} />
  ) : null;
}

export function MeshToolsSlot({ player }: { player: Player }): JSX.Element | null {
  const current = player.current.value;
  const giveUp = (): void => {
    player.error.value = downloadError("The tools for a mesh could not be downloaded").message;
  };
  const module = useDownload(current?.source.kind === "mesh", meshTools, giveUp, current);
  if (!module || current?.source.kind !== "mesh") return null;
  return <module.MeshTools key={current.id} player={player} source={current.source} layout={current.run.layout} />;
}

export function ExportsSlot({ player }: { player: Player }): JSX.Element | null {
  const current = player.current.value;
  const close = (): void => {
    player.exporting.value = false;
  };
  const module = useDownload(player.exporting.value, exports, () => {
    close();
    player.error.value = downloadError("The code for exports could not be downloaded").message;
  });
  return module && current && <module.Exports player={player} source={current.workshop.source} onClose={close} />;
}
