import { bytes, count, duration, lines, trigger, utc } from "../common/format";
import { plural, t } from "../common/messages";
import { dbtTime, type Run, type RunStatus } from "../common/model";
import { RelativeTime } from "../common/Time";
import { clockTicks, type Span } from "../common/timeline/axis";
import { barClass, Lanes, Legend, place } from "../common/timeline/Lanes";
import { runUrl } from "../common/urls";
import { type SlotBar, type SlotLane, slotLanes } from "./slotLanes";

const STATUSES: RunStatus[] = [
  "success",
  "failed",
  "cancelled",
  "interrupted",
  "running",
  "queued",
  "scheduled",
  "skipped",
];
const EARLIER_NAMED = 8;
/** With more bars than this in a lane, there is no room for their signs. */
const CROWDED = 100;

interface Props {
  runs: Run[];
  span: Span;
  now: number;
}

export function SlotChart({ runs, span, now }: Props) {
  const present = new Set(runs.map((run) => run.status));
  return (
    <>
      <Lanes
        label={t("timeline.bySlot")}
        lanes={slotLanes(runs, span)}
        span={span}
        ticks={clockTicks}
        unit={t("timeline.slotAxis")}
        now={now}
        name={(lane) => <LaneName lane={lane} />}
        bars={({ bars }) => (
          <div class={bars.length > CROWDED ? "dbt-crowded" : undefined}>
            {bars.map((bar) => runBar(bar, span, now))}
          </div>
        )}
        note={({ next }) =>
          next?.scheduledFor && (
            <a class="dbt-quiet-link" href={runUrl(next.id)}>
              {t("timeline.next")} <RelativeTime instant={next.scheduledFor} />
            </a>
          )
        }
      />
      <Legend
        entries={STATUSES.filter((status) => present.has(status)).map((status) => ({
          swatch: barClass(status),
          label: t(`status.${status}`),
        }))}
      />
    </>
  );
}

function LaneName({ lane: { job, earlier } }: { lane: SlotLane }) {
  const named = earlier
    .slice(0, EARLIER_NAMED)
    .map((run) => [t("run.number", run.id), utc(run.scheduledFor), t(`status.${run.status}`)].join(" · "));
  return (
    <>
      <span data-tip={job}>{job}</span>
      {earlier[0] && (
        <a
          class="dbt-lane__earlier"
          href={runUrl(earlier[0].id)}
          data-tip={lines(
            plural("timeline.earlier.tip", earlier.length),
            ...named,
            earlier.length > named.length && "…",
          )}
        >
          {t("timeline.earlier", count(earlier.length))}
        </a>
      )}
    </>
  );
}

function runBar({ run, at, attempt, attempts }: SlotBar, span: Span, now: number) {
  const ms = dbtTime(run, now);
  const tip = lines(
    `${t("run.name", run.job, run.id)} · ${t(`status.${run.status}`)}`,
    run.scheduledFor && t("tip.fact", t("field.scheduledFor"), utc(run.scheduledFor)),
    run.startedAt && t("tip.fact", t("field.started"), utc(run.startedAt)),
    ms !== null && t("tip.fact", t("field.duration"), duration(ms)),
    run.peakMemoryBytes !== null && t("tip.fact", t("field.peakMemory"), bytes(run.peakMemoryBytes)),
    t("tip.fact", t("field.trigger"), trigger(run)),
    run.reason,
  );
  return (
    // biome-ignore lint/a11y/useAnchorContent: bars are hidden from screen readers, which have the table
    <a
      key={run.id}
      class={barClass(run.status)}
      href={runUrl(run.id)}
      tabIndex={-1}
      data-tip={tip}
      style={{ ...place(span, at, at + (ms ?? 0)), "--dbt-attempt": attempt, "--dbt-attempts": attempts }}
    />
  );
}
