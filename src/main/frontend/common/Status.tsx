import { Icon, type IconName } from "./Icon";
import { t } from "./messages";
import type { Run, RunStatus } from "./model";

/** A state has a colour, and also an icon and a kind of bar of its own, so that colour never tells it alone. */
export type Tone = RunStatus | "warning" | "unknown" | "neutral";

export const ICONS: Record<Tone, IconName> = {
  scheduled: "clock",
  queued: "dots",
  running: "spinner",
  success: "check",
  failed: "cross",
  cancelled: "slash",
  interrupted: "exclamation",
  skipped: "forward",
  warning: "warning",
  unknown: "question",
  neutral: "ring",
};

export function Status({ tone, label, tip }: { tone: Tone; label: string; tip?: string | null }) {
  return (
    <span class={`dbt-status dbt-tone--${tone}`} data-tip={tip}>
      <Icon name={ICONS[tone]} />
      <span>{label}</span>
    </span>
  );
}

export function RunStatusBadge({ run }: { run: Run }) {
  const label = run.stopping && run.status === "running" ? t("status.stopping") : t(`status.${run.status}`);
  return <Status tone={run.status} label={label} tip={run.reason ?? run.error} />;
}
