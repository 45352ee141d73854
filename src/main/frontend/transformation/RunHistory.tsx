import { useMemo, useState } from "preact/hooks";
import { Card } from "../common/Card";
import { Button } from "../common/controls/Button";
import { dateTime, duration, SECOND, trigger, UNKNOWN, utc } from "../common/format";
import { t } from "../common/messages";
import type { Run } from "../common/model";
import { Alert, Empty, Pending } from "../common/Notices";
import { RunStatusBadge } from "../common/Status";
import { RelativeTime } from "../common/Time";
import { type Column, DataTable, type Sort } from "../common/table/DataTable";
import { rootUrl, runUrl } from "../common/urls";
import { usePolled } from "../common/usePolled";
import type { RunDetail } from "../run/model";
import { State } from "../run/State";
import { useRuns } from "../runs/useRuns";
import { DEFAULT_VIEW, FILTERS, type SortKey } from "../runs/view";
import type { Transformation } from "./model";

const keyOf = (run: Run) => run.id;

/** What the job does now or next, and its runs of the last 30 days. */
export function RunHistory({ job }: { job: Transformation }) {
  const [sort, setSort] = useState<Sort<SortKey>>({ by: "started", order: "desc" });
  const list = useRuns({ ...DEFAULT_VIEW, job: job.name, range: "30d", show: FILTERS, sort });
  const runs = useMemo(() => list.runs?.filter((run) => run.status !== "scheduled"), [list.runs]);
  return (
    <>
      {job.activeRun === null ? <NextRun job={job} /> : <ActiveRun key={job.activeRun} id={job.activeRun} />}
      <Card
        title={t("history.recent")}
        controls={
          <>
            {list.more && (
              <Button icon="down" kind="tertiary" disabled={list.loading} onClick={list.loadMore}>
                {t("runs.loadMore")}
              </Button>
            )}
            <a class="jenkins-button" href={rootUrl(`${job.url}dbt/`)}>
              {t("history.all")}
            </a>
          </>
        }
      >
        {runs === undefined && <Pending problem={list.problem} />}
        {runs?.length === 0 && <Empty icon="clock" title={t("history.none")} description={t("history.none.hint")} />}
        {runs && runs.length > 0 && (
          <DataTable
            label={t("runs.table")}
            class="dbt-history-table"
            columns={columns()}
            rows={runs}
            keyOf={keyOf}
            question={list.question}
            sort={sort}
            onSort={setSort}
          />
        )}
      </Card>
    </>
  );
}

function NextRun({ job }: { job: Transformation }) {
  const halted = job.paused || job.disabled;
  const next = halted ? null : (job.nextSlot ?? job.waiting?.dueAt);
  return (
    <Alert kind="info" icon="clock">
      {next ? (
        <>
          <strong>
            {t("history.next")} <RelativeTime instant={next} />
          </strong>{" "}
          · {utc(next)}
        </>
      ) : (
        (!halted && job.waiting?.summary) || t("history.noNext")
      )}
    </Alert>
  );
}

function ActiveRun({ id }: { id: number }) {
  const run = usePolled<RunDetail>(`runs/${id}`, SECOND).data;
  return (
    <section aria-label={t("history.active")}>
      <p class="dbt-active-run">
        <a href={runUrl(id)}>{t("history.activeRun", id)}</a>
        {run && <RunStatusBadge run={run} />}
      </p>
      {run && <State run={run} explained={null} />}
    </section>
  );
}

function runTime({ startedAt, finishedAt }: Run): string {
  return startedAt && finishedAt ? duration(Date.parse(finishedAt) - Date.parse(startedAt)) : UNKNOWN;
}

function columns(): Column<Run, SortKey>[] {
  const header = (name: string) => ({ name, header: t(`history.column.${name}`) });
  return [
    {
      ...header("id"),
      sort: { by: "id", order: "desc" },
      cell: (run) => (
        <a class="dbt-row-link" href={runUrl(run.id)}>
          {t("run.number", run.id)}
        </a>
      ),
    },
    { ...header("status"), sort: { by: "status", order: "asc" }, cell: (run) => <RunStatusBadge run={run} /> },
    { ...header("start"), sort: { by: "started", order: "desc" }, cell: (run) => dateTime(run.startedAt) },
    { ...header("end"), cell: (run) => dateTime(run.finishedAt) },
    { ...header("time"), numeric: true, cell: runTime },
    {
      ...header("type"),
      sort: { by: "trigger", order: "asc" },
      cell: (run) => <span data-tip={run.triggeredBy}>{trigger(run)}</span>,
    },
  ];
}
