import { useMemo, useState } from "preact/hooks";
import { useNow } from "../common/clock";
import { Checkbox } from "../common/controls/Choices";
import { duration, lines, SECOND, utc } from "../common/format";
import { t } from "../common/messages";
import { isFinished } from "../common/model";
import { TONES } from "../common/outcomes";
import { elapsedTicks } from "../common/timeline/axis";
import { barClass, Lanes, Legend, place } from "../common/timeline/Lanes";
import { TimelineCard } from "../common/timeline/TimelineCard";
import type { NodeResult, RunDetail } from "./model";
import { laneSpan, type NodeLane, nodeLanes } from "./nodeLanes";
import { nodeStatus, OUTCOMES } from "./nodes";

const CRITICAL = "dbt-bar--critical";
const START_UP = `${barClass("neutral")} dbt-bar--start-up`;

interface Props {
  run: RunDetail;
  nodes: NodeResult[];
  onOpen: (node: NodeResult) => void;
}

export function NodeTimeline({ run, nodes, onOpen }: Props) {
  const [criticalOnly, setCriticalOnly] = useState(false);
  const clock = useNow(isFinished(run) ? null : SECOND);
  const now = run.finishedAt === null ? clock : Date.parse(run.finishedAt);
  const all = useMemo(() => nodeLanes(run.invocations, nodes), [run.invocations, nodes]);
  const lanes = useMemo(
    () => (criticalOnly ? all.filter(({ node }) => node?.critical ?? true) : all),
    [all, criticalOnly],
  );
  if (all.length === 0) {
    return null;
  }

  const span = laneSpan(all, now);
  const hasCritical = nodes.some((node) => node.critical);
  const length = (lane: NodeLane) => duration(Math.max(0, (lane.end ?? now) - lane.start));

  function bar(lane: NodeLane) {
    const { node } = lane;
    const style = place(span, lane.start, lane.end ?? now);
    if (node === null) {
      const tip = lines(lane.invocation.command, t("timeline.startUp.hint", length(lane)));
      return <span class={START_UP} style={style} data-tip={tip} />;
    }
    const { tone, label } = nodeStatus(node);
    const tip = lines(
      `${node.name} · ${label}`,
      t("tip.fact", t("field.started"), utc(node.startedAt)),
      t("tip.fact", t("node.time"), length(lane)),
      node.critical && t("timeline.critical.hint"),
      node.message,
    );
    return (
      <button
        type="button"
        class={`${barClass(tone)} ${node.critical ? CRITICAL : ""}`}
        style={style}
        tabIndex={-1}
        data-tip={tip}
        onClick={() => onOpen(node)}
      />
    );
  }

  const legend = [
    { swatch: START_UP, label: t("timeline.startUp") },
    ...OUTCOMES.filter((outcome) => all.some(({ node }) => node?.outcome === outcome)).map((outcome) => ({
      swatch: barClass(TONES[outcome]),
      label: t(`outcome.${outcome}`),
    })),
    ...(hasCritical ? [{ swatch: `${barClass("neutral")} ${CRITICAL}`, label: t("timeline.critical") }] : []),
  ];
  return (
    <TimelineCard
      controls={
        hasCritical && (
          <Checkbox checked={criticalOnly} onChange={setCriticalOnly}>
            {t("timeline.criticalOnly")}
          </Checkbox>
        )
      }
    >
      <Lanes
        label={t("timeline.nodes")}
        lanes={lanes}
        span={span}
        ticks={elapsedTicks}
        unit={t("timeline.elapsedAxis")}
        now={null}
        name={({ node }) => (
          <span class={node?.critical ? "dbt-strong" : undefined} data-tip={node?.name}>
            {node?.name ?? t("timeline.startUp")}
          </span>
        )}
        bars={bar}
        note={length}
      />
      <Legend entries={legend} />
    </TimelineCard>
  );
}
