import { Card } from "../common/Card";
import { useNow } from "../common/clock";
import { Fact, Facts } from "../common/Facts";
import { duration, SECOND } from "../common/format";
import { Meter } from "../common/Meter";
import { t } from "../common/messages";
import { dbtTime } from "../common/model";
import type { RunDetail } from "./model";

/** Where the time went: waiting, preparing, and dbt itself. */
export function Phases({ run }: { run: RunDetail }) {
  const now = useNow(run.dbtSince === null ? null : SECOND);
  const phases = [
    { name: "waiting", tone: "neutral", ms: run.phases.waitingMs },
    { name: "preparing", tone: "interrupted", ms: run.phases.preparingMs },
    { name: "dbt", tone: "running", ms: run.dbtSince === null ? run.phases.dbtMs : dbtTime(run, now) },
  ] as const;
  if (phases.every((phase) => phase.ms === null)) {
    return null;
  }
  return (
    <Card title={t("phases.title")} class="dbt-phases">
      <div class="dbt-card__body">
        <Meter parts={phases.map(({ tone, ms }) => ({ tone, amount: ms ?? 0 }))} />
        <Facts>
          {phases.map(({ name, tone, ms }) => (
            <Fact key={name} label={t(`phases.${name}`)}>
              <span class={`dbt-phases__time dbt-tone--${tone}`} data-tip={t(`phases.${name}.hint`)}>
                {duration(ms)}
              </span>
            </Fact>
          ))}
        </Facts>
      </div>
    </Card>
  );
}
