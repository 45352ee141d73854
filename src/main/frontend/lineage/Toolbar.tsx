import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../common/controls/Button";
import { Select } from "../common/controls/Choices";
import { Dialog } from "../common/controls/Dialog";
import { plural, t } from "../common/messages";
import { ConnectorMenu } from "./ConnectorMenu";
import type { Graph, Scope } from "./model";
import { NodeSearch } from "./NodeSearch";
import { type ChangeView, type View, withView } from "./view";

const DEPTHS = ["1", "2", "3", "5"];

interface Props {
  scope: Scope;
  graph: Graph;
  view: View;
  onChange: ChangeView;
  onPick: (id: string) => void;
  /** Further buttons. */
  children: ComponentChildren;
}

export function Toolbar({ scope, graph, view, onChange, onPick, children }: Props) {
  const [sharing, setSharing] = useState(false);
  const depths = [...new Set([...DEPTHS, view.depth ?? "1"])];
  return (
    <div class="dbt-lineage__toolbar">
      <ConnectorMenu
        connectors={graph.connectors}
        ticked={view.connectors}
        onChange={(connectors) => onChange({ connectors })}
      />
      <NodeSearch scope={scope} onPick={onPick} />
      <Select
        label={t("lineage.depth")}
        value={view.depth ?? ""}
        options={[
          { value: "", label: t("lineage.depth.any") },
          ...depths.map((value) => ({ value, label: plural("lineage.steps", Number(value)) })),
        ]}
        onChange={(depth) => onChange({ depth: depth || null, focus: (depth && view.node) || view.focus, expand: [] })}
      />
      <div class="dbt-lineage__tools">
        <Button icon="link" kind="tertiary" label={t("lineage.link")} onClick={() => setSharing(true)} />
        {children}
      </div>
      {sharing && <LinkDialog view={view} onClose={() => setSharing(false)} />}
    </div>
  );
}

/** Shows the link selected. A page may write to the clipboard only over HTTPS, which many a Jenkins lacks. */
function LinkDialog({ view, onClose }: { view: View; onClose: () => void }) {
  return (
    <Dialog title={t("lineage.link")} onClose={onClose}>
      <div class="jenkins-dialog__contents jenkins-dialog__contents--modal">
        <p class="dbt-muted">{t("lineage.link.hint")}</p>
        <input
          class="jenkins-input"
          readOnly
          aria-label={t("lineage.link")}
          value={`${location.origin}${location.pathname}${withView(location.search, view)}#lineage`}
          onFocus={(event) => event.currentTarget.select()}
        />
      </div>
    </Dialog>
  );
}
