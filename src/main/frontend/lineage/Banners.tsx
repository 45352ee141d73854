import { Button } from "../common/controls/Button";
import { count } from "../common/format";
import { locale, plural, t } from "../common/messages";
import { Alert } from "../common/Notices";
import { RelativeTime } from "../common/Time";
import { runUrl } from "../common/urls";
import type { Graph, GraphProblem, Scope } from "./model";
import { type ChangeView, graphPath, type View, WHOLE_VIEW } from "./view";

/** What "Show more" multiplies the number of nodes by. */
const MORE = 2.5;
const LEAST_MORE = 200;

interface Props {
  scope: Scope;
  graph: Graph;
  view: View;
  onChange: ChangeView;
}

export function ProblemBanner({ scope, problem }: { scope: Scope; problem: GraphProblem }) {
  const link = problem.run !== null && !("run" in scope) && <a href={runUrl(problem.run)}>{t("lineage.openRun")}</a>;
  return (
    <Alert kind="warning" icon="warning" action={link}>
      <strong>{problem.message}</strong>
      {problem.cause && <div class="dbt-lineage__cause">{problem.cause}</div>}
    </Alert>
  );
}

/** Names what failed, and counts what is stale because of it. */
export function FailureBanner({ graph, view, onChange, onPick }: Props & { onPick: (id: string) => void }) {
  const { count: failed, first, staleModels, staleExposures } = graph.failures;
  const stale = [
    staleModels > 0 && plural("lineage.models", staleModels),
    staleExposures > 0 && plural("lineage.exposures", staleExposures),
  ].filter((part) => part !== false);
  const toggle = (
    <Button onClick={() => onChange({ ...WHOLE_VIEW, node: view.node, stale: !view.stale })}>
      {view.stale ? t("lineage.affected.off") : t("lineage.affected")}
    </Button>
  );
  return failed === 0 ? null : (
    <Alert kind="danger" icon="cross" action={toggle}>
      <span class="dbt-lineage__failures">
        <strong>{t("lineage.failed")}</strong>
        {first.map(({ id, name }) => (
          <button key={id} type="button" class="dbt-link-button" onClick={() => onPick(id)}>
            {name}
          </button>
        ))}
        {failed > first.length && <span>{t("lineage.andMore", count(failed - first.length))}</span>}
        {stale.length > 0 && <span>{t("lineage.nowStale", new Intl.ListFormat(locale()).format(stale))}</span>}
      </span>
    </Alert>
  );
}

/** Says how much of the graph is drawn, and where it comes from. */
export function Footer({ scope, graph, view, onChange }: Props) {
  const { nodes, total, mostNodes } = graph;
  const more = Math.min(mostNodes, Math.max(LEAST_MORE, Math.ceil(Number(view.limit) * MORE)));
  const limit = total <= mostNodes ? mostNodes : more;
  const focus = nodes.find((node) => node.id === view.focus);
  const action = (text: string, changes: Partial<View>) => (
    <button type="button" class="dbt-link-button" onClick={() => onChange(changes)}>
      {text}
    </button>
  );
  return (
    <div class="dbt-lineage__footer dbt-note">
      <span role="status">
        {nodes.length < total ? t("lineage.part", count(nodes.length), count(total)) : plural("lineage.nodes", total)}
        {focus && ` ${t("lineage.around", focus.name)}`}
      </span>
      {nodes.length < total &&
        (Number(view.limit) < mostNodes && nodes.length < mostNodes ? (
          action(total <= mostNodes ? t("lineage.all") : t("lineage.more"), { limit: String(limit) })
        ) : (
          <span>{t("lineage.most", count(mostNodes))}</span>
        ))}
      {graphPath(scope, view) !== graphPath(scope, WHOLE_VIEW) && action(t("lineage.reset"), WHOLE_VIEW)}
      <span class="dbt-lineage__origin dbt-dotted">
        {graph.run === null ? (
          <span>{t("lineage.fromTest")}</span>
        ) : (
          <a href={runUrl(graph.run)}>{t("lineage.fromRun", graph.run)}</a>
        )}
        {graph.run === null && graph.asOf && <RelativeTime instant={graph.asOf} />}
      </span>
    </div>
  );
}
