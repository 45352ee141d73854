import type { Edge, Graph, GraphNode, Role } from "./model";

/** In pixels at a zoom of 1. */
const NODE_HEIGHT = 44;
const SECOND_LINE = 14;
const ROW_GAP = 12;
/** Between columns. It grows with the rows that edges climb there, so that steep ones can be told apart. */
const GAP = 44;
const GAP_PER_ROW = 0.8;
const WIDEST_GAP = 110;
/** Room for a fold's button between two columns. */
const FOLD_GAP = 20;
const MARGIN = 24;
/** Keeps the last row clear of the zoom buttons. */
const BOTTOM_MARGIN = 52;
const NARROWEST = 104;
const WIDEST = 280;
/** A node that would be wider has its name on two lines. */
const ONE_LINE = 230;
const TWO_LINES_SHARE = 0.68;

export interface Box {
  x: number;
  /** Of its middle. */
  y: number;
  width: number;
  height: number;
}

/** Neighbouring columns that hold the same. */
export interface Band {
  role: Role;
  x: number;
  width: number;
}

export interface Geometry {
  width: number;
  height: number;
  bands: Band[];
  box: (id: string) => Box | undefined;
  path: (edge: Edge) => string;
}

/** For each column, the rows that all edges together rise or fall on their way into it. */
function climbsOf(graph: Graph, nodes: Map<string, GraphNode>): number[] {
  const climbs = graph.columns.map(() => 0);
  for (const { from, to, via } of graph.edges) {
    let { column, y } = nodes.get(from) as GraphNode;
    for (const next of [...via, (nodes.get(to) as GraphNode).y]) {
      column++;
      climbs[column] = (climbs[column] ?? 0) + Math.abs(next - y);
      y = next;
    }
  }
  return climbs;
}

/** Turns columns and rows into pixels. A column is as wide as its widest node asks to be, within limits. */
export function geometryOf(graph: Graph, widthOf: (node: GraphNode) => number): Geometry {
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const wraps = graph.nodes.some((node) => widthOf(node) > ONE_LINE);
  const height = NODE_HEIGHT + (wraps ? SECOND_LINE : 0);
  const wrapped = (width: number) => Math.max(Math.min(width, ONE_LINE), width * TWO_LINES_SHARE);
  const climbs = climbsOf(graph, nodes);
  const gap = (index: number) => Math.round(Math.min(WIDEST_GAP, GAP + GAP_PER_ROW * (climbs[index] ?? 0)));
  const bands: Band[] = [];
  let right = MARGIN;
  const columns = graph.columns.map((role, index) => {
    const own = graph.nodes.filter((node) => node.column === index);
    const width = Math.ceil(Math.min(WIDEST, Math.max(NARROWEST, ...own.map(widthOf).map(wrapped))));
    const x = right + (index === 0 ? 0 : gap(index)) + (own.some((node) => node.foldedParents > 0) ? FOLD_GAP : 0);
    right = x + width + (own.some((node) => node.foldedChildren > 0) ? FOLD_GAP : 0);
    const band = bands.at(-1);
    if (band?.role === role) {
      band.width = x + width - band.x;
    } else {
      bands.push({ role, x, width });
    }
    return { x, width };
  });
  const middle = (rows: number) => Math.round(MARGIN / 2 + rows * (height + ROW_GAP));

  function box(id: string): Box | undefined {
    const node = nodes.get(id);
    const column = node && columns[node.column];
    return column && { ...column, y: middle(node.y), height };
  }

  /** Curves between columns, and runs level across them. */
  function path({ from, to, via }: Edge): string {
    const [start, end] = [box(from), box(to)];
    if (!start || !end) {
      return "";
    }
    const first = (nodes.get(from)?.column ?? 0) + 1;
    const crossed = columns
      .slice(first, first + via.length)
      .map((it, index) => ({ ...it, y: middle(via[index] ?? 0) }));
    let [x, y] = [start.x + start.width, start.y];
    let text = `M${x} ${y}`;
    for (const next of [...crossed, { ...end, width: 0 }]) {
      const half = (x + next.x) / 2;
      text += `C${half} ${y} ${half} ${next.y} ${next.x} ${next.y}h${next.width}`;
      [x, y] = [next.x + next.width, next.y];
    }
    return text;
  }

  return { width: right + MARGIN, height: middle(graph.height) + BOTTOM_MARGIN, bands, box, path };
}
