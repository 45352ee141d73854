import { useMemo, useRef } from "preact/hooks";
import { t } from "../common/messages";
import { Empty } from "../common/Notices";
import { usePolledAll } from "../common/usePolled";
import { Canvas } from "./Canvas";
import { marksOf } from "./marks";
import type { Graph, NodeDetail, Scope } from "./model";
import { Panel } from "./Panel";
import { type ChangeView, nodePath, type View } from "./view";

const POLL_MS = 2000;

interface Props {
  scope: Scope;
  graph: Graph;
  question: string;
  view: View;
  onChange: ChangeView;
}

/** The graph, and beside it the panel of the selected node. */
export function Workspace({ scope, graph, question, view, onChange }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const { data, problem } = usePolledAll<NodeDetail>(view.node ? [nodePath(scope, view.node)] : [], POLL_MS);
  // Until the answer comes, the node before keeps its marks and its panel, so that nothing blinks.
  const node = view.node ? data?.[0] : undefined;
  const marks = useMemo(() => node && marksOf(node), [node]);

  function close() {
    element.current?.querySelector<HTMLElement>('[data-node][tabindex="0"]')?.focus({ preventScroll: true });
    onChange({ node: null });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && view.node && !element.current?.querySelector("dialog")) {
      event.preventDefault();
      close();
    }
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the key comes from the controls inside
    <div ref={element} class="dbt-lineage__workspace" onKeyDown={onKeyDown}>
      {graph.nodes.length > 0 ? (
        <Canvas scope={scope} graph={graph} question={question} view={view} marks={marks} onChange={onChange} />
      ) : (
        <Empty icon="search" title={t("lineage.nothing")} description={t("lineage.nothing.hint")} />
      )}
      {view.node && (
        <Panel scope={scope} node={node} problem={problem} view={view} onChange={onChange} onClose={close} />
      )}
    </div>
  );
}
