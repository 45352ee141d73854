const RING = "M12 2.75a9.25 9.25 0 1 0 0 18.5 9.25 9.25 0 0 0 0-18.5z";

/** Outlines on a grid of 24, in the manner of Jenkins' symbols. */
const PATHS = {
  back: "M11 5l-7 7 7 7M4 12h16",
  backfill: "M3.5 12a8.5 8.5 0 1 0 2.8-6.3L3.5 8.3M3.5 3.8v4.5H8M12 7.5V12l3 2",
  calendar: "M6 5h12a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM4 10h16M8 3v4M16 3v4",
  chart: "M4 4v16h16M8.5 16v-4M13 16V8M17.5 16v-6",
  check: `${RING}M8 12.4l2.8 2.8L16 9`,
  clock: `${RING}M12 7v5.3h4`,
  close: "M6 6l12 12M18 6L6 18",
  cross: `${RING}M9 9l6 6M15 9l-6 6`,
  cube: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  database: "M5 6a7 3 0 1 0 14 0A7 3 0 1 0 5 6v12a7 3 0 0 0 14 0V6M5 12a7 3 0 0 0 14 0",
  dots: `${RING}M7.7 12h.3M11.85 12h.3M16 12h.3`,
  down: "M12 4v16M6 14l6 6 6-6",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  exclamation: `${RING}M12 7.5v5.5M12 16.3v.2`,
  expand: "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  flask: "M9 3h6M10 3v6.5L4.5 19a1.3 1.3 0 0 0 1.2 2h12.6a1.3 1.3 0 0 0 1.2-2L14 9.5V3",
  forward: `${RING}M8.5 8.7l3.3 3.3-3.3 3.3M13 8.7l3.3 3.3-3.3 3.3`,
  link: "M10 7H7a5 5 0 0 0 0 10h3M14 7h3a5 5 0 0 1 0 10h-3M8 12h8",
  minus: "M5 12h14",
  more: "M12 5v.2M12 11.9v.2M12 18.8v.2",
  nodes: "M3 9.5h5v5H3zM16 4h5v5h-5zM16 15h5v5h-5zM8 12h4M16 6.5h-4v11h4",
  pause: "M8.5 5v14M15.5 5v14",
  play: "M7 4.5v15l12.5-7.5z",
  plug: "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
  plus: "M12 5v14M5 12h14",
  question: `${RING}M9.5 9.7a2.5 2.5 0 1 1 3.6 2.2c-.8.4-1.1.9-1.1 1.6M12 16.6v.2`,
  rerun: "M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 4v4.5h-4.5",
  retry: "M15 4l4.5 4.5L15 13M19.5 8.5H10a5.5 5.5 0 0 0 0 11h4",
  ring: RING,
  search: "M10.5 3.5a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM15.5 15.5l5 5",
  settings:
    "M4 7h9M18 7h2M4 17h2M11 17h9M15.5 4.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM8.5 14.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  skip: "M5 5v14l10.5-7zM19 5v14",
  slash: `${RING}M5.5 5.5l13 13`,
  spinner: "M12 2.75A9.25 9.25 0 1 0 21.25 12",
  stop: "M7.5 5.5h9a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-9a2 2 0 0 1-2-2v-9a2 2 0 0 1 2-2z",
  table: "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM4 9.5h16M4 14.8h16M10 9.5V20",
  target: "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM12 2v6M12 16v6M2 12h6M16 12h6",
  terminal: "M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM7 9l3 3-3 3M12.5 15H17",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  up: "M12 20V4M6 10l6-6 6 6",
  warning: "M12 3.5l9.5 16.5h-19zM12 10v4.5M12 17.2v.2",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`dbt-icon dbt-icon--${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
