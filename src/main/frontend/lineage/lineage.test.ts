import { expect, test } from "vitest";
import { follow } from "./arrows";
import { geometryOf } from "./geometry";
import { marksOf } from "./marks";
import type { Graph, GraphNode } from "./model";
import { graphPath, parseView, WHOLE_VIEW, withView } from "./view";

const node = (id: string, column: number, y: number) =>
  ({ id, name: id, column, y, foldedParents: 0, foldedChildren: 0 }) as GraphNode;
const [a, lone, b, c] = [node("a", 0, 0.5), node("lone", 0, 1.5), node("b", 1, 1.5), node("c", 2, 0.5)];
const GRAPH = {
  nodes: [a, lone, b, c],
  edges: [
    { from: "a", to: "b", via: [] },
    { from: "a", to: "c", via: [0.5] },
    { from: "b", to: "c", via: [] },
  ],
  columns: ["intermediate", "intermediate", "output"],
  height: 2,
} as Graph;

test("a view survives its address, beside the parameters of the page around it", () => {
  const view = { ...WHOLE_VIEW, node: "model.p.a", stale: true, connectors: ["a, b", "c&d"], expand: ["+x", "y+"] };

  const search = withView("?tab=lineage&focus=old", view);

  expect(parseView(search)).toEqual(view);
  expect(withView(search, WHOLE_VIEW)).toBe("?tab=lineage");
});

test("a selection asks for no other graph", () => {
  expect(graphPath({ run: 7 }, { ...WHOLE_VIEW, node: "a" })).toBe("lineage?run=7");
});

test("an edge that leads past the selected node is not marked", () => {
  const marks = marksOf({ id: "b", upstream: ["a"], downstream: ["c"] });

  expect(GRAPH.edges.map(marks.edge)).toEqual([true, false, true]);
  expect(GRAPH.nodes.map(({ id }) => marks.node(id))).toEqual([true, false, true, true]);
});

test("the arrow keys follow edges, and also lead away from a node that has none", () => {
  expect(follow(GRAPH, a, "ArrowDown")).toBe(lone);
  expect(follow(GRAPH, a, "ArrowUp")).toBeUndefined();
  expect(follow(GRAPH, b, "ArrowLeft")).toBe(a);
  expect(follow(GRAPH, lone, "ArrowRight")).toBe(b);
});

test("an edge runs level across a column, and a very long name makes room for a second line", () => {
  const plain = geometryOf(GRAPH, () => 150);
  const long = geometryOf(GRAPH, ({ id }) => (id === "b" ? 5000 : 150));

  expect(plain.path({ from: "a", to: "c", via: [0.5] })).toMatch(/^M174 40C.* 219 40h150C.* 414 40h0$/);
  expect(plain.bands.map(({ role }) => role)).toEqual(["intermediate", "output"]);
  expect(long.box("b")).toMatchObject({ width: 280, height: 58 });
});
