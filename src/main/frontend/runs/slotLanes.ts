import type { Run } from "../common/model";
import type { Span } from "../common/timeline/axis";
import { RANGES, type View } from "./view";

/** The share of a range that is added after now, for the next runs. */
const AHEAD = 0.1;

export interface SlotBar {
  run: Run;
  at: number;
  /** Runs of one slot share its height: this is number `attempt` of `attempts`, from 0. */
  attempt: number;
  attempts: number;
}

export interface SlotLane {
  key: string;
  job: string;
  bars: SlotBar[];
  /** Runs, such as reruns and backfills, whose slot lies before the span; newest first. */
  earlier: Run[];
  /** The next run, wherever its slot lies. */
  next: Run | undefined;
}

export function spanOf(range: View["range"], now: number): Span {
  return typeof range === "string"
    ? { from: now - RANGES[range], to: now + RANGES[range] * AHEAD }
    : { from: Date.parse(range.from), to: Date.parse(range.to) };
}

function groupBy<T, K>(items: T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}

/** A manual run has no slot, and stands at the time it was asked for. */
function position(run: Run): number {
  return Date.parse(run.scheduledFor ?? run.queuedAt ?? run.startedAt ?? "");
}

/** A lane for each job, by name, with each run at its slot. */
export function slotLanes(runs: Run[], span: Span): SlotLane[] {
  const oldestFirst = runs.toSorted((a, b) => a.id - b.id);
  return [...groupBy(oldestFirst, (run) => run.job)]
    .map(([job, own]) => ({
      key: job,
      job,
      bars: [...groupBy(own, position)]
        .filter(([at]) => at >= span.from && at <= span.to)
        .flatMap(([at, same]) => same.map((run, attempt) => ({ run, at, attempt, attempts: same.length }))),
      earlier: own.filter((run) => position(run) < span.from).reverse(),
      next: own.find((run) => run.status === "scheduled"),
    }))
    .sort((a, b) => a.job.localeCompare(b.job));
}
