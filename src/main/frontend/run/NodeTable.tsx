import { useMemo, useState } from "preact/hooks";
import type { Problem } from "../common/api";
import { Card } from "../common/Card";
import { Segmented } from "../common/controls/Choices";
import { Search } from "../common/controls/Search";
import { count, dateTime, duration, lines, UNKNOWN, utc } from "../common/format";
import { plural, t } from "../common/messages";
import { isFinished } from "../common/model";
import { Empty, Pending } from "../common/Notices";
import { Status } from "../common/Status";
import { type Column, DataTable, type Sort } from "../common/table/DataTable";
import type { Invocation, NodeResult, RunDetail, ShownOutcome } from "./model";
import { filterNodes, type NodeSortKey, nodeKey, nodeStatus, OUTCOMES, sortNodes } from "./nodes";

const BY_STATUS: Sort<NodeSortKey> = { by: "status", order: "asc" };

interface Props {
  run: RunDetail;
  nodes: NodeResult[] | undefined;
  problem: Problem | undefined;
  onOpen: (node: NodeResult) => void;
}

export function NodeTable({ run, nodes, problem, onOpen }: Props) {
  const [sort, setSort] = useState(BY_STATUS);
  const [outcome, setOutcome] = useState<ShownOutcome | "all">("all");
  const [search, setSearch] = useState("");
  const rows = useMemo(
    () => sortNodes(filterNodes(nodes ?? [], outcome, search), sort),
    [nodes, outcome, search, sort],
  );

  if (!nodes || nodes.length === 0) {
    const description = whyNoNodes(run);
    return (
      <Card title={t("nodes.title")}>
        {nodes ? (
          <Empty icon="nodes" title={t("nodes.none")} description={description} />
        ) : (
          <Pending problem={problem} />
        )}
      </Card>
    );
  }

  const options = OUTCOMES.flatMap((value) => {
    const amount = filterNodes(nodes, value, "").length;
    return amount > 0 || value === outcome ? [{ value, label: plural(`count.${value}`, amount) }] : [];
  });
  const controls = (
    <>
      <Segmented
        label={t("nodes.filter")}
        value={outcome}
        onChange={setOutcome}
        options={[{ value: "all", label: t("nodes.all", count(nodes.length)) }, ...options]}
      />
      <Search label={t("nodes.search")} value={search} onChange={setSearch} />
    </>
  );
  return (
    <Card title={t("nodes.title")} class="dbt-nodes" controls={controls}>
      {rows.length === 0 ? (
        <Empty icon="search" title={t("nodes.noMatch")} />
      ) : (
        <DataTable
          label={t("nodes.table")}
          class="dbt-nodes-table"
          columns={columns(run.invocations, onOpen)}
          rows={rows}
          keyOf={nodeKey}
          question={JSON.stringify([sort, outcome, search])}
          sort={sort}
          onSort={setSort}
        />
      )}
    </Card>
  );
}

function whyNoNodes(run: RunDetail): string {
  if (!isFinished(run)) {
    return t("nodes.none.unfinished");
  }
  return run.invocations.length === 0 ? t("nodes.none.noDbt") : t("nodes.none.finished");
}

type NodeColumn = Column<NodeResult, NodeSortKey>;

function columns(invocations: Invocation[], onOpen: Props["onOpen"]): NodeColumn[] {
  const column = (by: NodeSortKey, cell: NodeColumn["cell"], numeric = false): NodeColumn => ({
    name: by,
    header: t(`node.${by}`),
    sort: { by, order: numeric ? "desc" : "asc" },
    numeric,
    cell,
  });
  const commandOf = (node: NodeResult) =>
    invocations.length > 1 && invocations.find(({ number }) => number === node.invocation)?.command;
  return [
    column("node", (node) => (
      <div class="dbt-two-lines" data-tip={lines(node.name, node.message)}>
        <div>
          <button type="button" class="dbt-row-link dbt-link-button" onClick={() => onOpen(node)}>
            {node.name}
          </button>
        </div>
        <div class="dbt-note">{[node.type, commandOf(node)].filter(Boolean).join(" · ")}</div>
      </div>
    )),
    column("status", (node) => <Status {...nodeStatus(node)} tip={node.message} />),
    column("start", ({ startedAt }) =>
      startedAt ? (
        <time dateTime={startedAt} data-tip={utc(startedAt)}>
          {dateTime(startedAt).slice(11)}
        </time>
      ) : (
        UNKNOWN
      ),
    ),
    column("time", (node) => duration(node.durationMs), true),
    column("rows", (node) => count(node.rowsAffected), true),
    column("thread", (node) => <span data-tip={node.thread}>{node.thread?.replace(" (worker)", "") ?? UNKNOWN}</span>),
    column("message", (node) => <span data-tip={node.message}>{node.message}</span>),
  ];
}
