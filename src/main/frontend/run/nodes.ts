import { t } from "../common/messages";
import type { Tone } from "../common/Status";
import type { Sort } from "../common/table/DataTable";
import type { Invocation, NodeResult, Outcome } from "./model";

/** Outcomes, with the one that most needs attention first. */
export const OUTCOMES: Outcome[] = ["error", "running", "warning", "unknown", "skipped", "ok"];

export const TONES: Record<Outcome, Tone> = {
  ok: "success",
  warning: "warning",
  error: "failed",
  skipped: "skipped",
  running: "running",
  unknown: "unknown",
};

/** A node can stand in several invocations of one run. */
export function nodeKey(node: NodeResult): string {
  return `${node.invocation}:${node.id}`;
}

/** dbt reports success for a node that it only compiled, which must not read as built. */
export function nodeStatus(node: NodeResult, invocations: Invocation[]): { tone: Tone; label: string } {
  if (node.outcome === "running") {
    return { tone: "running", label: t("outcome.running") };
  }
  const built = invocations.find(({ number }) => number === node.invocation)?.built ?? true;
  return node.outcome === "ok" && !built
    ? { tone: "neutral", label: t("node.compiled") }
    : { tone: TONES[node.outcome], label: node.status };
}

/** The nodes whose last attempt failed. */
export function failedNodes(nodes: NodeResult[]): NodeResult[] {
  const last = new Map(nodes.toSorted((a, b) => a.invocation - b.invocation).map((node) => [node.id, node]));
  return [...last.values()].filter((node) => node.outcome === "error");
}

const VALUES = {
  node: (node) => node.name,
  status: (node) => OUTCOMES.indexOf(node.outcome),
  start: (node) => (node.startedAt === null ? null : Date.parse(node.startedAt)),
  time: (node) => node.durationMs,
  rows: (node) => node.rowsAffected,
  thread: (node) => node.thread,
  message: (node) => node.message,
} satisfies Record<string, (node: NodeResult) => string | number | null>;

export type NodeSortKey = keyof typeof VALUES;

/** Unknown values come last in either direction. */
export function sortNodes(nodes: NodeResult[], { by, order }: Sort<NodeSortKey>): NodeResult[] {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const sign = order === "asc" ? 1 : -1;
  return nodes
    .map((node) => ({ node, value: VALUES[by](node) }))
    .sort(({ value: a }, { value: b }) => {
      if (a === null || b === null) {
        return Number(a === null) - Number(b === null);
      }
      return sign * (typeof a === "number" ? a - Number(b) : compare(a, String(b)));
    })
    .map(({ node }) => node);
}

export function filterNodes(nodes: NodeResult[], outcome: Outcome | "all", search: string): NodeResult[] {
  const text = search.trim().toLowerCase();
  return nodes.filter(
    (node) =>
      (outcome === "all" || node.outcome === outcome) &&
      (text === "" || [node.name, node.id, node.message].some((field) => field?.toLowerCase().includes(text))),
  );
}
