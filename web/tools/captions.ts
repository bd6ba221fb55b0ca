// What the gallery says of the papers' experiments, beyond their scene files. One that is not here shows its description.

/** What to watch for, in a line. A reduced scene has that of its full size. */
export const WATCH: Record<string, string | undefined> = {
  spring: "Each swing is wider than the last.",
  "spring-grid": "Pull it, and it passes through itself.",
  "soft-solids": "The bodies sink in, and are pushed apart.",
  "thin-slab": "The bar stays stuck in the slab.",
  swallowed: "The fast cube falls through.",
  "monster-pile": "Every layer stays apart.",
  "monster-pile-realtime": "The same pile, at speed.",
  "volino-ribbon": "The heap slides off once friction stops.",
  "huh-balls": "The balls take along what they touch.",
  "huh-balls-stiff": "The same drop, on stiffer cloth.",
  "huh-balls-realtime": "The same drop, by Pleat's own solver.",
  "huh-rod": "The halves meet below the rod.",
  "huh-rod-stiff": "The same fall, of stiffer cloth.",
  "huh-rod-realtime": "The same fall, by Pleat's own solver.",
  "sticking-zones": "The sheets should part, but stick.",
  intestine: "The loops push each other aside.",
  "intestine-cavity": "The probe parts the folds.",
  pulley: "The cable lands, and slides off.",
  "single-constraints": "Each constraint holds by itself.",
  "hanging-cable": "Only the left cable stretches far.",
  "dependent-contacts": "Three contacts share one load.",
  cylinder: "The cable wraps without sinking in.",
  cylinders: "The cable sags between them.",
  "cable-on-plane": "The cable lands without sinking in.",
  "toppling-edge": "The edge pivots where it lands.",
  "pinned-cloth": "The folds meet, and do not cross.",
  "falling-cloth": "The sheet folds onto itself.",
  "springs-cap": "The sheet stops short of landing.",
  "strain-sweeps": "The limp sheet barely stretches.",
  press: "The sheet has nowhere to go.",
  tunnelling: "The ball skips through the sheet.",
  "ball-and-curtain": "The curtain slides over the ball.",
  dress: "The count of crossings rises.",
  "barrier-lag": "One sheet lands, and both slow down.",
  "frozen-zones": "What touches stops in mid-air.",
  "push-out": "The second sheet cuts through the first.",
  "tangled-border": "The crossings shrink to none.",
  "tangled-layers": "The layers start apart, and stay so.",
  "tangled-tip": "The tip is drawn back through.",
};

/** Why a scene has crossings, where they are its point. It is shown beside their count. */
export const CROSSES: Record<string, string | undefined> = {
  "thin-slab": "meant to fail",
  swallowed: "meant to fail",
  press: "meant to fail",
  dress: "meant to fail",
  "push-out": "meant to fail",
  "soft-solids": "this method works by overlap",
  intestine: "only the tube collides",
  "intestine-cavity": "only the tube collides",
  "tangled-border": "it starts tangled",
  "tangled-tip": "it starts tangled",
};

/** Scenes whose bodies wear their names. */
export const LABELLED = ["fabrics"];
