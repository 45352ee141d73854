import type { Graph, GraphNode } from "./model";

/**
 * Where an arrow key leads from a node: up or down its column, or to the nearest parent or child. Without one it leads
 * to the nearest node of the next column, so that every node can be reached.
 */
export function follow(graph: Graph, from: GraphNode, key: string): GraphNode | undefined {
  if (key === "ArrowUp" || key === "ArrowDown") {
    const column = graph.nodes.filter((node) => node.column === from.column);
    return column[column.indexOf(from) + (key === "ArrowUp" ? -1 : 1)];
  }
  const left = key === "ArrowLeft";
  const linked = new Set(
    graph.edges.filter((edge) => (left ? edge.to : edge.from) === from.id).map((edge) => (left ? edge.from : edge.to)),
  );
  const distance = (node: GraphNode) => Math.abs(node.y - from.y) + Math.abs(node.column - from.column);
  return graph.nodes
    .filter((node) => (linked.size > 0 ? linked.has(node.id) : node.column === from.column + (left ? -1 : 1)))
    .sort((a, b) => distance(a) - distance(b))[0];
}
