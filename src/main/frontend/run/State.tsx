import { useNow } from "../common/clock";
import { count, duration, SECOND, utc } from "../common/format";
import { Meter } from "../common/Meter";
import { t } from "../common/messages";
import { isFinished } from "../common/model";
import { Alert } from "../common/Notices";
import { TONES } from "../common/outcomes";
import { RelativeTime } from "../common/Time";
import type { RunDetail } from "./model";

interface Props {
  run: RunDetail;
  /** A node's message that the page shows in full, so that the error need not repeat it. */
  explained: string | null;
}

/** What the run is doing, or why it ended as it did. */
export function State({ run, explained }: Props) {
  const [headline, ...rest] = run.error?.trim().split("\n") ?? [];
  const detail = rest.join("\n");
  return (
    <>
      {run.status === "scheduled" && run.scheduledFor && (
        <Alert kind="info" icon="clock">
          {t("state.scheduled")} <RelativeTime instant={run.scheduledFor} />
        </Alert>
      )}
      {run.status === "queued" && (
        <Alert kind="info" icon="dots">
          {run.reason ?? t("state.queued")}
        </Alert>
      )}
      {run.stopping && !isFinished(run) && (
        <Alert kind="warning" icon="stop">
          {t("state.stopping")}
        </Alert>
      )}
      {run.status === "running" && <Progress run={run} />}
      {isFinished(run) && run.reason && run.reason !== run.error && (
        <Alert kind="info" icon={run.status === "skipped" ? "forward" : "slash"}>
          {run.reason}
        </Alert>
      )}
      {run.error && (
        <Alert kind="danger" icon="cross">
          {headline}
          {detail && !explained?.includes(detail.trim()) && <div class="dbt-error">{detail}</div>}
        </Alert>
      )}
    </>
  );
}

function Progress({ run }: { run: RunDetail }) {
  const now = useNow(SECOND);
  const { done = 0, total = null, estimatedEnd = null } = run.progress ?? {};
  let label = run.reason ?? (run.dbtSince === null ? t("progress.preparing") : t("progress.starting"));
  if (total !== null) {
    label = t("progress.of", count(done), count(total));
  } else if (done > 0) {
    label = t("progress.done", count(done));
  }
  const left = estimatedEnd === null ? null : Math.ceil((Date.parse(estimatedEnd) - now) / SECOND) * SECOND;
  return (
    <div class="dbt-card dbt-progress">
      <div class="dbt-progress__text">
        <strong>{label}</strong>
        {left !== null && (
          <span class="dbt-muted" data-tip={t("progress.estimate", utc(estimatedEnd))}>
            {left > 0 ? t("progress.left", duration(left)) : t("progress.late")}
          </span>
        )}
      </div>
      <div
        class={total === null ? "dbt-progress__unknown" : undefined}
        role="progressbar"
        aria-label={t("progress.label")}
        aria-valuemax={total ?? undefined}
        aria-valuenow={total === null ? undefined : done}
      >
        <Meter total={total ?? 1} parts={[{ tone: TONES.running, amount: total === null ? 1 : done }]} />
      </div>
    </div>
  );
}
