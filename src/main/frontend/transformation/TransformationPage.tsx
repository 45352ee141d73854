import { useEffect, useRef } from "preact/hooks";
import { Tabs, useTab } from "../common/controls/Tabs";
import { JobActions } from "../common/job/JobActions";
import { JobSchedule } from "../common/job/JobSchedule";
import { t } from "../common/messages";
import { Pending, StaleNotice } from "../common/Notices";
import { query, rootUrl } from "../common/urls";
import { usePolled } from "../common/usePolled";
import { useToast } from "../common/useToast";
import { Lineage } from "../lineage/Lineage";
import { Backfills } from "../runs/Backfills";
import { POLL_MS } from "../runs/useRuns";
import { backfillQuery } from "../runs/view";
import { DetailsTab } from "./DetailsTab";
import { InCode } from "./InCode";
import type { Transformation } from "./model";
import { RunHistory } from "./RunHistory";
import { ScheduleTab } from "./ScheduleTab";

const TABS = ["history", "schedule", "details"] as const;

/** A dbt job's page: its lineage, and its run history, schedule and details. */
export function TransformationPage({ name }: { name: string }) {
  const { data: job, problem } = usePolled<Transformation>(`transformation${query({ job: name })}`, POLL_MS);
  const [tab, setTab] = useTab(TABS);
  const { toast, announce } = useToast();
  const pane = useRef<HTMLDivElement>(null);
  const loaded = job !== undefined;

  // A link to the schedule or the details should show them, and on most screens they lie below the graph.
  useEffect(() => {
    if (loaded && tab !== "history") {
      pane.current?.scrollIntoView({ block: "nearest" });
    }
  }, [loaded]);

  if (!job) {
    return <Pending problem={problem} />;
  }
  const showBackfill = (backfill: number) => location.assign(rootUrl(`${job.url}dbt/${backfillQuery(backfill)}`));
  return (
    <>
      {job.entry !== null && job.project !== null && <InCode job={job} project={job.project} />}
      {!job.retired && (
        <div class="dbt-transformation__head">
          <JobSchedule job={job} />
          <div class="dbt-transformation__actions">
            <JobActions jobs={[job]} current={job} onDone={announce} />
          </div>
        </div>
      )}
      <Backfills job={name} onShow={showBackfill} onDone={announce} />
      <div class="dbt-transformation">
        <Lineage scope={{ job: name }} />
        <div ref={pane} class="dbt-transformation__pane">
          <Tabs
            label={t("transformation.tabs")}
            tabs={TABS.map((value) => ({ value, label: t(`transformation.tab.${value}`) }))}
            value={tab}
            onChange={setTab}
          >
            {tab === "history" && <RunHistory job={job} />}
            {tab === "schedule" && <ScheduleTab job={job} onDone={announce} />}
            {tab === "details" && <DetailsTab job={job} />}
          </Tabs>
        </div>
      </div>
      <StaleNotice problem={problem} />
      {toast}
    </>
  );
}
