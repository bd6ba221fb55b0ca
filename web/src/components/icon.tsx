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
  add: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  ball: "M12 4.5a7.5 7.5 0 1 0 0 15a7.5 7.5 0 1 0 0-15M12 4.5c-4.5 4-4.5 11 0 15M12 4.5c4.5 4 4.5 11 0 15",
  box: "M12 4l7 3.5v9L12 20l-7-3.5v-9zM5 7.5l7 3.5 7-3.5M12 11v9",
  sheet: "M5 6.5c5-3 9 3 14 0v11c-5 3-9-3-14 0z",
  pin: "M9 4.5h6M10 4.5v5l-3 4.5h10l-3-4.5v-5M12 14v6",
  adjust: "M4.5 8h15M4.5 16h15M9 5.5v5M15 13.5v5",
  more: "M5.5 11.5v1M12 11.5v1M18.5 11.5v1",
  picture: "M4.5 5.5h15v13h-15zM4.5 16l5-5 4 4 2-2 4 4M15 9v.5",
  probe: "M19 5l-9 9M10 14l-5.5 1.5M10 14l-1.5 5.5",
  grasp: "M12 4v7M12 11c-4 2-4 6-1.5 9M12 11c4 2 4 6 1.5 9",
  eye: "M3.5 12c4-7 13-7 17 0c-4 7-13 7-17 0M12 10a2 2 0 1 0 0 4a2 2 0 1 0 0-4",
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
