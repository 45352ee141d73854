import { useState } from "preact/hooks";
import { ActionDialog, type ActionRequest } from "../common/actions/ActionDialog";
import { Button } from "../common/controls/Button";
import { Checkbox } from "../common/controls/Choices";
import { t } from "../common/messages";
import type { Run } from "../common/model";
import { type Column, DataTable, type Sort } from "../common/table/DataTable";
import { runColumns } from "./columns";
import { SelectionBar } from "./SelectionBar";
import type { SortKey } from "./view";

interface Props {
  runs: Run[];
  question: string;
  loading: boolean;
  more: boolean;
  loadMore: () => void;
  withJob: boolean;
  sort: Sort<SortKey>;
  onSort: (sort: Sort<SortKey>) => void;
  onDone: (summary: string) => void;
}

const keyOf = (run: Run) => run.id;

/** Half a row shows that there are more above. */
const SCHEDULED_IN_VIEW = 2.5;

/** Every job has a scheduled run on top of the newest, so with many jobs nothing else would be in view. */
function rowsAboveView(runs: Run[], { by }: Sort<SortKey>): number {
  const scheduled = by === "started" ? runs.findIndex((run) => run.status !== "scheduled") : 0;
  return scheduled > Math.ceil(SCHEDULED_IN_VIEW) ? scheduled - SCHEDULED_IN_VIEW : 0;
}

/** The table of runs, with the selection and what can be done to it. */
export function RunList({ runs, question, loading, more, loadMore, withJob, sort, onSort, onDone }: Props) {
  const [ticked, setTicked] = useState<ReadonlySet<number>>(new Set());
  const [request, setRequest] = useState<ActionRequest | null>(null);
  // An action never reaches a run that the list no longer shows.
  const selected = runs.filter((run) => ticked.has(run.id));
  const clear = () => setTicked(new Set());

  function tick(id: number, on: boolean) {
    setTicked((old) => new Set(on ? [...old, id] : [...old].filter((other) => other !== id)));
  }

  const columns: Column<Run, SortKey>[] = [
    {
      name: "select",
      header: (
        <>
          <span class="jenkins-visually-hidden">{t("selection.column")}</span>
          <Checkbox
            label={t("selection.all")}
            checked={selected.length === runs.length}
            mixed={selected.length > 0 && selected.length < runs.length}
            onChange={(all) => setTicked(new Set(all ? runs.map(keyOf) : []))}
          />
        </>
      ),
      cell: (run) => (
        <Checkbox label={t("selection.one", run.id)} checked={ticked.has(run.id)} onChange={(on) => tick(run.id, on)} />
      ),
    },
    ...runColumns().filter((column) => withJob || column.name !== "job"),
    {
      name: "rerun",
      header: <span class="jenkins-visually-hidden">{t("action.rerun")}</span>,
      cell: (run) => (
        <Button
          icon="rerun"
          kind="tertiary"
          label={t("action.rerunSlot")}
          refusal={run.refusals.rerun}
          onClick={() => setRequest({ action: "rerun", runs: [run] })}
        />
      ),
    },
  ];

  return (
    <div class="dbt-frame dbt-run-list" aria-busy={loading}>
      <SelectionBar
        listed={runs.length}
        more={more}
        selected={selected}
        onAction={(action) => setRequest({ action, runs: selected })}
        onClear={clear}
      >
        {more && (
          <Button icon="down" kind="tertiary" disabled={loading} onClick={loadMore}>
            {["id", "started", "scheduledFor"].includes(sort.by) && sort.order === "desc"
              ? t("runs.loadOlder")
              : t("runs.loadMore")}
          </Button>
        )}
      </SelectionBar>
      <DataTable
        label={t("runs.table")}
        class={withJob ? "dbt-runs-table dbt-runs-table--with-job" : "dbt-runs-table"}
        columns={columns}
        rows={runs}
        keyOf={keyOf}
        question={question}
        start={rowsAboveView(runs, sort)}
        sort={sort}
        onSort={onSort}
      />
      {request && (
        <ActionDialog
          {...request}
          onDone={(summary) => {
            clear();
            onDone(summary);
          }}
          onClose={() => setRequest(null)}
        />
      )}
    </div>
  );
}
