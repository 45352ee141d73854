import { DAY, HOUR, MINUTE } from "../common/format";
import type { Period, RunStatus } from "../common/model";
import type { Sort } from "../common/table/DataTable";
import { query } from "../common/urls";

export const PAGE_SIZE = 1000;

export const RANGES = {
  "15m": 15 * MINUTE,
  "1h": HOUR,
  "4h": 4 * HOUR,
  "12h": 12 * HOUR,
  "24h": DAY,
  "7d": 7 * DAY,
  "30d": 30 * DAY,
};

const STATUSES = {
  scheduled: ["scheduled"],
  running: ["queued", "running"],
  succeeded: ["success"],
  failed: ["failed", "cancelled", "interrupted"],
  skipped: ["skipped"],
} satisfies Record<string, RunStatus[]>;

const SORT_KEYS = [
  "id",
  "started",
  "scheduledFor",
  "job",
  "command",
  "status",
  "duration",
  "peakMemory",
  "rows",
  "trigger",
  "commit",
] as const;

export type Preset = keyof typeof RANGES;
export type Filter = keyof typeof STATUSES;
export type SortKey = (typeof SORT_KEYS)[number];

export const PRESETS = Object.keys(RANGES) as Preset[];
export const FILTERS = Object.keys(STATUSES) as Filter[];

/** What the reader has chosen to list. */
export interface View {
  range: Preset | Period;
  show: Filter[];
  job: string;
  q: string;
  backfill: number | null;
  sort: Sort<SortKey>;
}

export const DEFAULT_VIEW: View = {
  range: "24h",
  show: FILTERS.filter((filter) => filter !== "skipped"),
  job: "",
  q: "",
  backfill: null,
  // Not by number: a daily run gets its number a day before it starts.
  sort: { by: "started", order: "desc" },
};

/** Reads the query of an address. What it lacks, or gets wrong, is taken from `base`. */
export function parseView(search: string, base: View): View {
  const params = new URLSearchParams(search);
  const show = params.get("show")?.split(",");
  const by = SORT_KEYS.find((key) => key === params.get("sort"));
  const backfill = params.get("backfill") ?? "";
  return {
    range: parsePeriod(params) ?? PRESETS.find((preset) => preset === params.get("range")) ?? base.range,
    show: show ? FILTERS.filter((filter) => show.includes(filter)) : base.show,
    job: params.get("job") ?? base.job,
    q: params.get("q") ?? base.q,
    backfill: /^\d{1,15}$/.test(backfill) ? Number(backfill) : base.backfill,
    sort: by ? { by, order: params.get("order") === "asc" ? "asc" : "desc" } : base.sort,
  };
}

function parsePeriod(params: URLSearchParams): Period | null {
  const from = params.get("from") ?? "";
  const to = params.get("to") ?? "";
  return Date.parse(from) < Date.parse(to) ? { from, to } : null;
}

function rangeParams({ range }: View) {
  return typeof range === "string" ? { range } : { ...range };
}

/** The query of an address that shows this view to anyone, whatever their browser remembers. */
export function viewQuery(view: View): string {
  const { by, order } = view.sort;
  const sorted = by !== DEFAULT_VIEW.sort.by || order !== DEFAULT_VIEW.sort.order;
  const { job, q, backfill } = view;
  const show = view.show.join(",") || "none";
  return query({ ...rangeParams(view), show, job, q, backfill, ...(sorted && { sort: by, order }) });
}

/** The query of an address that shows all runs of a backfill. */
export function backfillQuery(backfill: number): string {
  return viewQuery({ ...DEFAULT_VIEW, range: "30d", show: FILTERS, backfill });
}

/** The view's filters as the API takes them. */
export function filterParams(view: View) {
  const status = view.show.flatMap((filter) => STATUSES[filter]).join(",");
  return { ...rangeParams(view), status, job: view.job, q: view.q.trim(), backfill: view.backfill };
}

/** The requests whose runs, one after another, make up the first pages of a view. */
export function listPaths(view: View, pages: number): string[] {
  const { by, order } = view.sort;
  const path = (show: Filter[], sort: SortKey, page: number) =>
    `runs${query({ ...filterParams({ ...view, show }), sort, order, limit: PAGE_SIZE, offset: page * PAGE_SIZE })}`;
  // A scheduled run has no start, so the API sorts it last. Where the newest come first, it belongs on top.
  const onTop = by === "started" && order === "desc" && view.show.includes("scheduled") && view.show.length > 1;
  const rest = onTop ? view.show.filter((filter) => filter !== "scheduled") : view.show;
  // To the API, no status means every status.
  const paged = Array.from({ length: rest.length === 0 ? 0 : pages }, (_, page) => path(rest, by, page));
  return onTop ? [path(["scheduled"], "scheduledFor", 0), ...paged] : paged;
}
