import type { Tone } from "./Status";

/** What one of dbt's many statuses of a node means. */
export type Outcome = "ok" | "warning" | "error" | "skipped" | "running" | "unknown";

export const TONES: Record<Outcome | "compiled", Tone> = {
  ok: "success",
  warning: "warning",
  error: "failed",
  skipped: "skipped",
  running: "running",
  unknown: "unknown",
  compiled: "neutral",
};
