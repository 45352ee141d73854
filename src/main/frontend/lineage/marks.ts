import type { Edge, NodeDetail } from "./model";

/** What is drawn in blue for a selected node. */
export interface Marks {
  node: (id: string) => boolean;
  edge: (edge: Edge) => boolean;
  fold: (id: string, side: "parents" | "children") => boolean;
}

/** An edge that leads past the node, from its upstream to its downstream, is not marked. */
export function marksOf({ id, upstream, downstream }: Pick<NodeDetail, "id" | "upstream" | "downstream">): Marks {
  const sides = { parents: new Set([id, ...upstream]), children: new Set([id, ...downstream]) };
  return {
    node: (other) => sides.parents.has(other) || sides.children.has(other),
    edge: ({ from, to }) => sides.parents.has(to) || sides.children.has(from),
    fold: (other, side) => sides[side].has(other),
  };
}
