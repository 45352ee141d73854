import { area, curveStepAfter } from "d3-shape";
import type { Memory } from "./model";

/** The part of the stack that one run takes up. */
export interface Patch {
  job: string;
  /** The job's place among the series. */
  series: number;
  run: number;
  /** Milliseconds since the epoch at which each step starts, and the bytes below and above the patch during it. */
  steps: { at: number; low: number; high: number }[];
}

/** Stacks the jobs on one another, and cuts each job's band where one run gives way to the next. */
export function memoryStack({ from, stepMs, series }: Memory): { patches: Patch[]; totals: Map<number, number> } {
  const patches: Patch[] = [];
  const totals = new Map<number, number>();
  series.forEach(({ job, bytes, runs }, index) => {
    let open: Patch | undefined;
    bytes.forEach((amount, step) => {
      const run = runs[step] ?? null;
      if (run === null || amount === 0) {
        open = undefined;
        return;
      }
      if (open?.run !== run) {
        open = { job, series: index, run, steps: [] };
        patches.push(open);
      }
      const at = Date.parse(from) + step * stepMs;
      const low = totals.get(at) ?? 0;
      open.steps.push({ at, low, high: low + amount });
      totals.set(at, low + amount);
    });
  });
  return { patches, totals };
}

/** The SVG path around a patch. */
export function outline(patch: Patch, stepMs: number, x: (at: number) => number, y: (bytes: number) => number): string {
  const end = patch.steps.slice(-1).map((last) => ({ ...last, at: last.at + stepMs }));
  const shape = area<Patch["steps"][number]>()
    .curve(curveStepAfter)
    .x((step) => x(step.at))
    .y0((step) => y(step.low))
    .y1((step) => y(step.high));
  return shape([...patch.steps, ...end]) ?? "";
}
