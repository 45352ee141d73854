import type { ComponentChildren } from "preact";
import { Commit } from "../common/Commit";
import { bytes, count, lines, trigger, UNKNOWN } from "../common/format";
import { Icon } from "../common/Icon";
import { plural, t } from "../common/messages";
import type { Run } from "../common/model";
import { RunStatusBadge } from "../common/Status";
import { RelativeTime, RunDuration } from "../common/Time";
import type { Column } from "../common/table/DataTable";
import { rootUrl, runUrl } from "../common/urls";
import type { SortKey } from "./view";

type RunColumn = Column<Run, SortKey>;

function column(by: SortKey, order: "asc" | "desc", cell: RunColumn["cell"], numeric = false): RunColumn {
  return { name: by, header: t(`field.${by}`), sort: { by, order }, numeric, cell };
}

/** A run that has not started has nothing to report, which is less than a figure that is unknown. */
function measured(cell: RunColumn["cell"]): RunColumn["cell"] {
  return (run) => (run.startedAt === null ? null : cell(run));
}

/** The eleven columns that describe a run. */
export function runColumns(): RunColumn[] {
  return [
    column("id", "desc", (run) => (
      <a class="dbt-row-link" href={runUrl(run.id)}>
        {t("run.number", run.id)}
      </a>
    )),
    column("started", "desc", (run) => {
      const started = run.status === "scheduled" ? null : (run.startedAt ?? run.queuedAt);
      return started && <RelativeTime instant={started} />;
    }),
    column("scheduledFor", "desc", (run) => (run.scheduledFor ? <RelativeTime instant={run.scheduledFor} /> : UNKNOWN)),
    column("job", "asc", (run) => <JobCell run={run} />),
    column("command", "asc", (run) => <code data-tip={run.command}>{run.command ?? UNKNOWN}</code>),
    column("status", "asc", (run) => <StatusCell run={run} />),
    column(
      "duration",
      "desc",
      measured((run) => <RunDuration run={run} />),
      true,
    ),
    column(
      "peakMemory",
      "desc",
      measured((run) => bytes(run.peakMemoryBytes)),
      true,
    ),
    column(
      "rows",
      "desc",
      measured((run) => count(run.rowsAffected)),
      true,
    ),
    column("trigger", "asc", (run) => (
      <TwoLines note={run.triggeredBy} tip={run.trigger === "schedule" ? null : lines(trigger(run), run.triggeredBy)}>
        {trigger(run)}
      </TwoLines>
    )),
    column("commit", "asc", (run) => <Commit commit={run.commit} />),
  ];
}

function TwoLines(props: { note: ComponentChildren; tip: string | null; children: ComponentChildren }) {
  return (
    <div class="dbt-two-lines" data-tip={props.tip}>
      <div>{props.children}</div>
      {props.note && <div class="dbt-note">{props.note}</div>}
    </div>
  );
}

function JobCell({ run }: { run: Run }) {
  if (run.trigger === "manual") {
    return (
      <TwoLines note={run.job} tip={run.job}>
        {t("run.manual")}
      </TwoLines>
    );
  }
  return (
    <TwoLines note={run.jobUrl === null && t("run.deletedJob")} tip={run.job}>
      {run.jobUrl === null ? (
        run.job
      ) : (
        <a class="dbt-quiet-link" href={rootUrl(run.jobUrl)}>
          {run.job}
        </a>
      )}
    </TwoLines>
  );
}

function StatusCell({ run }: { run: Run }) {
  const warnings = run.warnings > 0 && (
    <span class="dbt-warnings dbt-tone--warning">
      <Icon name="warning" />
      {plural("run.warnings", run.warnings)}
    </span>
  );
  return (
    <TwoLines note={run.reason ?? warnings} tip={run.reason}>
      <RunStatusBadge run={run} />
    </TwoLines>
  );
}
