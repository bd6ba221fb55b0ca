import type { JSX } from "preact";

const PATHS = {
  pause: "M8.5 5.5v13M15.5 5.5v13",
  play: "M8 5.5v13l10.5-6.5z",
  step: "M6 6v12l8.5-6zM18 6v12",
  reset: "M5 12a7 7 0 1 0 2.4-5.3L5 9M5 4.5V9h4.5",
  slow: "M7 4.5h10M7 19.5h10M8 4.5c0 6 8 9 8 15M16 4.5c0 6-8 9-8 15",
  open: "M12 15V5M8 8.5L12 5l4 3.5M5 14v5h14v-5",
  methods: "M4.5 8h8M16.5 8h3M4.5 16h3M11.5 16h8M14.5 5.5v5M9.5 13.5v5",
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
