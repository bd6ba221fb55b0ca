import type { JSX } from "preact";

const PATHS = {
  pause: "M8.5 5.5v13M15.5 5.5v13",
  play: "M8 5.5v13l10.5-6.5z",
  step: "M6 6v12l8.5-6zM18 6v12",
  reset: "M5 12a7 7 0 1 0 2.4-5.3L5 9M5 4.5V9h4.5",
  slow: "M7 4.5h10M7 19.5h10M8 4.5c0 6 8 9 8 15M16 4.5c0 6-8 9-8 15",
  open: "M12 15V5M8 8.5L12 5l4 3.5M5 14v5h14v-5",
  save: "M12 5v10M8 11.5l4 3.5 4-3.5M5 14v5h14v-5",
  stop: "M7 7h10v10H7z",
  back: "M18 6v12l-8.5-6zM6 6v12",
  stage: "M5 18h4.5v-4H14v-4h4.5V6",
  iteration: "M10 7l5 5-5 5",
  share: "M5 5h5v5H5zM14 5h5v5h-5zM5 14h5v5H5zM14 14v2M19 14v5h-5",
  projector: "M4 5h16v10H4zM12 15v3M8 20l4-2 4 2",
  close: "M7 7l10 10M17 7L7 17",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
