import { area } from "d3-shape";
import { Card } from "../common/Card";
import { bytes, duration } from "../common/format";
import { Icon } from "../common/Icon";
import { t } from "../common/messages";
import { Status } from "../common/Status";
import { apiUrl } from "../common/urls";
import type { Invocation, RunDetail } from "./model";

/** Each dbt process of the run, with its memory over time and its artifacts. */
export function Invocations({ run }: { run: RunDetail }) {
  if (run.invocations.length === 0) {
    return null;
  }
  return (
    <Card title={t("invocations.title")}>
      <ol class="dbt-card__body dbt-invocations">
        {run.invocations.map((invocation) => (
          <li key={invocation.number}>
            <div class="dbt-invocations__head">
              <code>{invocation.command}</code>
              <Status
                tone={invocation.status === "stopped" ? "cancelled" : invocation.status}
                label={t(`status.${invocation.status}`)}
                tip={invocation.error}
              />
            </div>
            <div class="dbt-note">{summary(invocation)}</div>
            {invocation.memory.length > 1 && <MemoryProfile invocation={invocation} />}
            <div class="dbt-invocations__artifacts">
              {invocation.artifacts.map((name) => (
                <a
                  key={name}
                  download={name}
                  href={apiUrl(`runs/${run.id}/artifacts/${invocation.number}/${encodeURIComponent(name)}`)}
                >
                  <Icon name="download" />
                  {name}
                </a>
              ))}
            </div>
          </li>
        ))}
      </ol>
    </Card>
  );
}

function summary({ startedAt, finishedAt, dbtVersion, exitCode, built }: Invocation): string {
  return [
    startedAt && finishedAt && duration(Date.parse(finishedAt) - Date.parse(startedAt)),
    dbtVersion && t("invocations.version", dbtVersion),
    exitCode !== null && t("invocations.exitCode", exitCode),
    !built && t("invocations.notBuilt"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function MemoryProfile({ invocation: { memory, peakMemoryBytes } }: { invocation: Invocation }) {
  const start = memory[0]?.[0] ?? 0;
  const length = Math.max(1, (memory.at(-1)?.[0] ?? 0) - start);
  const highest = Math.max(1, ...memory.map(([, amount]) => amount));
  const shape = area()
    .x(([offset]) => (100 * (offset - start)) / length)
    .y0(100)
    .y1(([, amount]) => 100 - (100 * amount) / highest);
  const label = t("invocations.memory", bytes(peakMemoryBytes ?? highest));
  return (
    <figure class="dbt-profile">
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        <path d={shape(memory) ?? ""} />
      </svg>
      <figcaption class="dbt-note">{label}</figcaption>
    </figure>
  );
}
