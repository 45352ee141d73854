import { expect, test } from "vitest";
import { afterNoon, aNode, anInvocation, NOON } from "../testing/fixtures";
import { laneSpan, nodeLanes } from "./nodeLanes";
import { asShown, failedNodes, filterNodes, nodeStatus, sortNodes } from "./nodes";

const names = (nodes: { name: string }[]) => nodes.map((node) => node.name);

test("unknown rows sort last in either direction", () => {
  const nodes = [
    aNode({ name: "view" }),
    aNode({ name: "five", rowsAffected: 5 }),
    aNode({ name: "none", rowsAffected: 0 }),
  ];
  expect(names(sortNodes(nodes, { by: "rows", order: "asc" }))).toEqual(["none", "five", "view"]);
  expect(names(sortNodes(nodes, { by: "rows", order: "desc" }))).toEqual(["five", "none", "view"]);
});

test("a search looks at names and messages", () => {
  const nodes = [aNode({ name: "orders" }), aNode({ name: "b", outcome: "error", message: "No table ORDERS" })];
  expect(names(filterNodes(nodes, "all", " Orders"))).toEqual(["orders", "b"]);
  expect(names(filterNodes(nodes, "error", ""))).toEqual(["b"]);
});

test("a node that a later invocation built has not failed", () => {
  const nodes = [
    aNode({ name: "a", invocation: 2 }),
    aNode({ name: "a", outcome: "error" }),
    aNode({ name: "b", outcome: "error" }),
  ];
  expect(names(failedNodes(nodes))).toEqual(["b"]);
});

test("a status is dbt's own word, unless nothing was built", () => {
  const nodes = asShown([aNode({ status: "no-op" }), aNode({ invocation: 2 })], [2]);
  expect(nodes.map((node) => nodeStatus(node).label)).toEqual(["no-op", "compiled"]);
  expect(filterNodes(nodes, "ok", "")).toHaveLength(1);
});

test("start-up alone is drawn only while it lasts", () => {
  expect(nodeLanes([anInvocation({})], [])).toHaveLength(1);
  expect(nodeLanes([anInvocation({ finishedAt: afterNoon(0) })], [])).toEqual([]);
});

test("start-up lasts until the first node, and a running node until now", () => {
  const lanes = nodeLanes(
    [anInvocation({})],
    [
      aNode({ name: "b", outcome: "running", startedAt: afterNoon(5000) }),
      aNode({ name: "skipped", outcome: "skipped" }),
      aNode({ name: "a", startedAt: afterNoon(3000), durationMs: 1000 }),
    ],
  );
  expect(lanes.map(({ node, end }) => [node?.name, end])).toEqual([
    [undefined, NOON + 3000],
    ["a", NOON + 4000],
    ["b", null],
  ]);
  expect(laneSpan(lanes, NOON + 9000)).toEqual({ from: NOON, to: NOON + 9000 });
});
