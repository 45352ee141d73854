import { Card } from "../common/Card";
import { Commit } from "../common/Commit";
import { Fact, Facts } from "../common/Facts";
import { bytes, count, dateTime, trigger, UNKNOWN } from "../common/format";
import { Meter } from "../common/Meter";
import { plural, t } from "../common/messages";
import { type Outcome, TONES } from "../common/outcomes";
import { RunDuration } from "../common/Time";
import { rootUrl, runUrl } from "../common/urls";
import { backfillQuery } from "../runs/view";
import type { RunDetail } from "./model";

const ALWAYS_COUNTED: Outcome[] = ["ok", "error", "skipped"];
const COUNTED: Outcome[] = [...ALWAYS_COUNTED, "warning", "running", "unknown"];

export function Details({ run }: { run: RunDetail }) {
  return (
    <Card title={t("details.title")} class="dbt-details">
      <div class="dbt-card__body">
        <Facts>
          <Fact label={t("details.results")}>
            <Results counts={run.counts} />
          </Fact>
          <Fact label={t("field.job")}>
            {run.jobUrl === null ? `${run.job} (${t("run.deletedJob")})` : <a href={rootUrl(run.jobUrl)}>{run.job}</a>}
          </Fact>
          <Fact label={t("field.command")}>
            <code>{run.command ?? UNKNOWN}</code>
          </Fact>
          <Fact label={t("details.started")}>{dateTime(run.startedAt)}</Fact>
          <Fact label={t("details.scheduledFor")}>{dateTime(run.scheduledFor)}</Fact>
          {run.slotStart && <Fact label={t("details.slotStart")}>{dateTime(run.slotStart)}</Fact>}
          <Fact label={t("field.duration")}>
            <RunDuration run={run} />
          </Fact>
          <Fact label={t("field.peakMemory")}>{bytes(run.peakMemoryBytes)}</Fact>
          <Fact label={t("details.rows")}>{count(run.rowsAffected)}</Fact>
          <Fact label={t("field.trigger")}>
            <Origin run={run} />
            {run.triggeredBy && <div class="dbt-muted">{run.triggeredBy}</div>}
          </Fact>
          <Fact label={t("field.commit")}>
            <Commit commit={run.commit} />
          </Fact>
          {run.buildUrl && (
            <Fact label={t("details.build")}>
              <a href={rootUrl(run.buildUrl)} data-tip={t("details.buildNumber.hint")}>
                {t("details.buildNumber", run.buildNumber ?? "")}
              </a>
            </Fact>
          )}
          {run.agent && <Fact label={t("details.agent")}>{run.agent}</Fact>}
        </Facts>
      </div>
    </Card>
  );
}

function Results({ counts }: { counts: RunDetail["counts"] }) {
  if (COUNTED.every((outcome) => counts[outcome] === 0)) {
    return <>{UNKNOWN}</>;
  }
  const shown = COUNTED.filter((outcome) => ALWAYS_COUNTED.includes(outcome) || counts[outcome] > 0);
  return (
    <>
      {shown.map((outcome) => plural(`count.${outcome}`, counts[outcome]).replaceAll(" ", "\u00a0")).join(" · ")}
      <Meter parts={shown.map((outcome) => ({ tone: TONES[outcome], amount: counts[outcome] }))} />
    </>
  );
}

function Origin({ run }: { run: RunDetail }) {
  if (run.rerunOf !== null) {
    return <a href={runUrl(run.rerunOf)}>{trigger(run)}</a>;
  }
  if (run.backfill !== null) {
    return <a href={rootUrl(`dbt/${backfillQuery(run.backfill)}`)}>{trigger(run)}</a>;
  }
  return <>{trigger(run)}</>;
}
