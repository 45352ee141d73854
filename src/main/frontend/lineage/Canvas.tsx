import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button } from "../common/controls/Button";
import { t } from "../common/messages";
import { follow } from "./arrows";
import { type Geometry, geometryOf } from "./geometry";
import { HoverCard } from "./HoverCard";
import type { Marks } from "./marks";
import type { Edge, Graph, Scope } from "./model";
import { measurer, NodeBox } from "./NodeBox";
import { useViewport } from "./useViewport";
import type { ChangeView, View } from "./view";

const ZOOM_STEP = 1.25;

interface Props {
  scope: Scope;
  graph: Graph;
  /** Changes when the graph is the answer to another question, and not when only its statuses are newer. */
  question: string;
  view: View;
  marks: Marks | undefined;
  onChange: ChangeView;
}

export function Canvas({ scope, graph, question, view, marks, onChange }: Props) {
  const geometry = useMemo(() => geometryOf(graph, measurer(document.body)), [graph]);
  const { frame, plane, zoom, room, reveal, zoomBy, fit, handlers } = useViewport(geometry);
  const [visited, setVisited] = useState<string | null>(null);
  const current = [visited, view.node, graph.start].find((id) => id && geometry.box(id)) ?? graph.nodes[0]?.id;
  const unfolded = useRef<string | null>(null);

  function show(id: string | null | undefined, always: boolean) {
    const box = id && geometry.box(id);
    if (box) {
      reveal(box, always);
    }
  }
  const focus = (id: string) =>
    plane.current?.querySelector<HTMLElement>(`[data-node="${CSS.escape(id)}"]`)?.focus({ preventScroll: true });

  useLayoutEffect(() => {
    // The fold's button may be gone, and the focus with it.
    if (unfolded.current) {
      focus(unfolded.current);
    }
    show(
      [unfolded.current, view.node, graph.start].find((id) => id && geometry.box(id)),
      true,
    );
    unfolded.current = null;
  }, [question, room.width > 0]);
  useLayoutEffect(() => show(view.node, false), [view.node, room.width]);

  function onKeyDown(event: KeyboardEvent) {
    const from = graph.nodes.find((node) => node.id === current);
    const zooming = { "+": () => zoomBy(ZOOM_STEP), "-": () => zoomBy(1 / ZOOM_STEP), "0": fit }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    zooming?.();
    if (from && event.key.startsWith("Arrow")) {
      event.preventDefault();
      const { id } = follow(graph, from, event.key) ?? from;
      setVisited(id);
      focus(id);
      show(id, false);
    }
  }

  // Zooming draws nothing anew.
  const drawing = useMemo(
    () => (
      <>
        <Edges graph={graph} geometry={geometry} marks={marks} />
        {graph.nodes.map((node) => (
          <NodeBox
            key={node.id}
            node={node}
            box={geometry.box(node.id) ?? { x: 0, y: 0, width: 0, height: 0 }}
            selected={node.id === view.node}
            current={node.id === current}
            marks={marks}
            onSelect={() => {
              setVisited(node.id);
              onChange({ node: node.id === view.node ? null : node.id });
            }}
            onUnfold={(side) => {
              setVisited(node.id);
              unfolded.current = node.id;
              onChange({ expand: [...view.expand, side === "parents" ? `+${node.id}` : `${node.id}+`] });
            }}
          />
        ))}
      </>
    ),
    [geometry, marks, view, current],
  );

  const px = (length: number) => `${length * zoom}px`;
  return (
    <div class="dbt-canvas" style={{ "--dbt-graph-height": `${geometry.height}px` }}>
      {/* biome-ignore lint/a11y/useSemanticElements: a fieldset cannot be laid out as this is */}
      <div
        ref={frame}
        class="dbt-canvas__frame"
        role="group"
        aria-label={t("lineage.graph")}
        aria-description={t("lineage.keys")}
        onKeyDown={onKeyDown}
        onClick={(event) => (event.target as Element).closest("button") ?? onChange({ node: null })}
        {...handlers}
      >
        <div class="dbt-canvas__headings" aria-hidden="true">
          <div style={{ width: px(geometry.width) }}>
            {geometry.bands.map(({ role, x, width }) => (
              <span key={x} style={{ left: px(x), width: px(width) }}>
                <span>{t(`lineage.column.${role}`)}</span>
              </span>
            ))}
          </div>
        </div>
        <div ref={plane} class="dbt-canvas__plane" style={{ width: px(geometry.width), height: px(geometry.height) }}>
          <div style={{ width: `${geometry.width}px`, height: `${geometry.height}px`, scale: String(zoom) }}>
            {drawing}
          </div>
        </div>
      </div>
      <div class="dbt-canvas__zoom">
        <Button icon="minus" kind="tertiary" label={t("lineage.zoom.out")} onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <Button icon="plus" kind="tertiary" label={t("lineage.zoom.in")} onClick={() => zoomBy(ZOOM_STEP)} />
        <Button icon="fit" kind="tertiary" label={t("lineage.zoom.fit")} onClick={fit} />
      </div>
      <HoverCard scope={scope} frame={frame} except={view.node} />
    </div>
  );
}

/** One path for each kind of edge: those that share a lane then look like one, and thousands cost little. */
function Edges({ graph, geometry, marks }: { graph: Graph; geometry: Geometry; marks: Marks | undefined }) {
  const path = (edges: Edge[]) => edges.map(geometry.path).join("");
  const all = useMemo(() => path(graph.edges), [geometry]);
  return (
    <svg class="dbt-edges" width={geometry.width} height={geometry.height} aria-hidden="true">
      <path d={all} />
      {marks && <path class="dbt-edges__marked" d={path(graph.edges.filter(marks.edge))} />}
    </svg>
  );
}
