import { SECOND } from "../common/format";
import type { Span } from "../common/timeline/axis";
import type { Invocation, NodeResult } from "./model";
import { nodeKey } from "./nodes";

/** The time of one node, or without a node the time from an invocation's start to its first node. */
export interface NodeLane {
  key: string;
  invocation: Invocation;
  node: NodeResult | null;
  start: number;
  /** Null while it is going on. */
  end: number | null;
}

/**
 * For each invocation its start-up, then its nodes in the order in which they started. There are none if no node has
 * run or still may, as when only a manifest was recorded.
 */
export function nodeLanes(invocations: Invocation[], nodes: NodeResult[]): NodeLane[] {
  const lanes = invocations.flatMap((invocation) => {
    const finish = invocation.finishedAt === null ? null : Date.parse(invocation.finishedAt);
    const own = nodes
      .flatMap((node): NodeLane[] => {
        if (node.invocation !== invocation.number || node.startedAt === null) {
          return [];
        }
        const start = Date.parse(node.startedAt);
        const end = node.outcome === "running" ? finish : start + (node.durationMs ?? 0);
        return [{ key: nodeKey(node), invocation, node, start, end }];
      })
      .sort((a, b) => a.start - b.start);
    if (invocation.startedAt === null) {
      return own;
    }
    const start = Date.parse(invocation.startedAt);
    return [{ key: `${invocation.number}`, invocation, node: null, start, end: own[0]?.start ?? finish }, ...own];
  });
  return lanes.some(({ node, end }) => node !== null || end === null) ? lanes : [];
}

export function laneSpan(lanes: NodeLane[], now: number): Span {
  const from = lanes.reduce((least, lane) => Math.min(least, lane.start), Number.POSITIVE_INFINITY);
  return { from, to: lanes.reduce((most, lane) => Math.max(most, lane.end ?? now), from + SECOND) };
}
