import { useState } from "preact/hooks";
import { useNow } from "../common/clock";
import { Segmented } from "../common/controls/Choices";
import { count, SECOND } from "../common/format";
import { t } from "../common/messages";
import type { Run } from "../common/model";
import { TimelineCard } from "../common/timeline/TimelineCard";
import { MemoryChart } from "./MemoryChart";
import { SlotChart } from "./SlotChart";
import { spanOf } from "./slotLanes";
import { PAGE_SIZE, type View } from "./view";

interface Props {
  view: View;
  runs: Run[];
  /** Whether the period has runs beyond those listed. */
  partial: boolean;
}

export function RunsTimeline({ view, runs, partial }: Props) {
  const [mode, setMode] = useState<"bySlot" | "byTime">("bySlot");
  const now = useNow(view.range === "15m" ? SECOND : 5 * SECOND);
  const span = spanOf(view.range, now);
  const note =
    mode === "bySlot"
      ? partial && t("timeline.partial", count(runs.length))
      : (partial || runs.length > PAGE_SIZE) && t("memory.partial", count(PAGE_SIZE));
  return (
    <TimelineCard
      controls={
        <Segmented
          label={t("timeline.mode")}
          value={mode}
          onChange={setMode}
          options={[
            { value: "bySlot", label: t("timeline.bySlot") },
            { value: "byTime", label: t("timeline.byTime") },
          ]}
        />
      }
    >
      {mode === "bySlot" ? (
        <SlotChart runs={runs} span={span} now={now} />
      ) : (
        <MemoryChart view={view} span={span} now={now} />
      )}
      {note && <p class="dbt-timeline__note">{note}</p>}
    </TimelineCard>
  );
}
