import { render } from "preact";
import { App } from "./ui/app.tsx";
import { Player } from "./ui/player.ts";
import { followRoutes } from "./ui/routes.ts";
import { missingFeature, refusal } from "./ui/support.ts";

function start(): string | null {
  const missing = missingFeature();
  if (missing) return missing;
  let player: Player;
  try {
    player = new Player();
  } catch {
    return "WebGL 2";
  }
  render(<App player={player} />, document.body);
  followRoutes(player);
  return null;
}

document.body.replaceChildren();
const missing = start();
if (missing) {
  render(
    <p class="refusal" role="alert">
      {refusal(missing)}
    </p>,
    document.body,
  );
}
