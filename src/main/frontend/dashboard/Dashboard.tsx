import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Button } from "../common/controls/Button";
import { Checkbox } from "../common/controls/Choices";
import { Search } from "../common/controls/Search";
import { count } from "../common/format";
import { PauseDialog } from "../common/job/PauseDialog";
import { RemoveDialog } from "../common/job/RemoveDialog";
import { RunNowDialog } from "../common/job/StartDialogs";
import { t } from "../common/messages";
import { Empty, Pending, StaleNotice } from "../common/Notices";
import { DataTable, type Sort } from "../common/table/DataTable";
import { query } from "../common/urls";
import { usePolled } from "../common/usePolled";
import { useToast } from "../common/useToast";
import { columns, type RowAction, type SortKey, sorted, titleOf } from "./columns";
import { type Row, STATES, type State } from "./model";
import "./dashboard.css";

const POLL_MS = 3000;

const keyOf = (row: Row) => row.name;

interface Props {
  /** Null for all jobs. */
  project: string | null;
  /** Leaves out the jobs that are scheduled in the other place. */
  only?: "jenkins" | "code";
  /** Stands in for a list without any job. */
  empty: ComponentChildren;
}

/** A row for each job, with its state and what can be done to it. */
export function Dashboard({ project, only, empty }: Props) {
  const { data, problem } = usePolled<{ transformations: Row[] }>(`transformations${query({ project })}`, POLL_MS);
  const [states, setStates] = useState<State[]>([]);
  const [search, setSearch] = useState("");
  const [sort, setSort] = useState<Sort<SortKey>>({ by: "name", order: "asc" });
  const [open, setOpen] = useState<{ action: RowAction; row: Row } | null>(null);
  const { toast, announce } = useToast();
  const all = useMemo(
    () => data?.transformations.filter((row) => only === undefined || only === (row.entry ? "code" : "jenkins")),
    [data, only],
  );
  const prefix = project === null ? 0 : project.length + 1;
  const rows = useMemo(() => {
    const text = search.trim().toLowerCase();
    const matches = (row: Row) =>
      (states.length === 0 || states.includes(row.state)) && titleOf(row, prefix).toLowerCase().includes(text);
    return sorted(all?.filter(matches) ?? [], sort);
  }, [all, states, search, sort, prefix]);
  const dialog = { onDone: announce, onClose: () => setOpen(null) };

  function reset() {
    setStates([]);
    setSearch("");
  }

  return (
    <>
      {all === undefined && <Pending problem={problem} />}
      {all?.length === 0 && empty}
      {all && all.length > 0 && (
        <div class="dbt-filters">
          <fieldset class="dbt-filters__group" aria-label={t("dashboard.filter")}>
            {STATES.map((state) => (
              <Checkbox
                key={state}
                checked={states.includes(state)}
                onChange={(on) => setStates(on ? [...states, state] : states.filter((other) => other !== state))}
              >
                {t(`dashboard.state.${state}`)}
                <span class="dbt-count">{count(all.filter((row) => row.state === state).length)}</span>
              </Checkbox>
            ))}
          </fieldset>
          <div class="dbt-filters__find">
            <Search label={t("dashboard.search")} value={search} onChange={setSearch} />
          </div>
        </div>
      )}
      {all && all.length > 0 && rows.length === 0 && (
        <Empty icon="search" title={t("dashboard.noMatch")} description={t("dashboard.noMatch.hint")}>
          <Button onClick={reset}>{t("empty.reset")}</Button>
        </Empty>
      )}
      {rows.length > 0 && (
        <div class="dbt-frame">
          <DataTable
            label={only === undefined ? t("sections.jobs") : t(`project.tab.${only}`)}
            class="dbt-dashboard"
            columns={columns(prefix, (action, row) => setOpen({ action, row }))}
            rows={rows}
            keyOf={keyOf}
            question={JSON.stringify([states, search, sort])}
            sort={sort}
            onSort={setSort}
          />
        </div>
      )}
      {open?.action === "run" && <RunNowDialog jobs={[open.row]} onClose={dialog.onClose} />}
      {open?.action === "pause" && <PauseDialog job={open.row} {...dialog} />}
      {open?.action === "remove" && <RemoveDialog job={open.row} {...dialog} />}
      <StaleNotice problem={all && problem} />
      {toast}
    </>
  );
}
