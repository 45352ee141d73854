import { t } from "../common/messages";
import { TONES } from "../common/outcomes";
import type { Tone } from "../common/Status";
import type { Sort } from "../common/table/DataTable";
import type { NodeResult, ShownOutcome } from "./model";

/** Outcomes, with the one that most needs attention first. */
export const OUTCOMES: ShownOutcome[] = ["error", "running", "warning", "unknown", "skipped", "ok", "compiled"];

/** A node can stand in several invocations of one run. */
export function nodeKey(node: NodeResult): string {
  return `${node.invocation}:${node.id}`;
}

/** dbt reports success for a node that it only compiled, which must not read as built, or be counted so. */
export function asShown(nodes: NodeResult[], unbuiltInvocations: number[]): NodeResult[] {
  return nodes.map((node) =>
    node.outcome === "ok" && unbuiltInvocations.includes(node.invocation) ? { ...node, outcome: "compiled" } : node,
  );
}

/** A node that has ended is labelled with dbt's own word. */
export function nodeStatus({ outcome, status }: NodeResult): { tone: Tone; label: string } {
  const label = outcome === "running" || outcome === "compiled" ? t(`outcome.${outcome}`) : status;
  return { tone: TONES[outcome], label };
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

export function filterNodes(nodes: NodeResult[], outcome: ShownOutcome | "all", search: string): NodeResult[] {
  const text = search.trim().toLowerCase();
  return nodes.filter(
    (node) =>
      (outcome === "all" || node.outcome === outcome) &&
      (text === "" || [node.name, node.id, node.message].some((field) => field?.toLowerCase().includes(text))),
  );
}
