import type { IconName } from "../common/Icon";
import { plural } from "../common/messages";
import type { GraphNode, Named } from "./model";

const ICONS: Record<string, IconName> = {
  connector: "plug",
  source: "database",
  seed: "table",
  exposure: "chart",
  metric: "chart",
};

export function kindIcon(node: Named): IconName {
  return ICONS[node.type] ?? "cube";
}

/** In dbt's own words, which a newer dbt may add to. */
export function kind(node: Named): string {
  return (node.materialization ?? node.type).replaceAll("_", " ");
}

export function testsInWords({ total, error, warning }: GraphNode["tests"]): string {
  return [
    plural("lineage.tests", total),
    error > 0 && plural("count.error", error),
    warning > 0 && plural("count.warning", warning),
  ]
    .filter(Boolean)
    .join(", ");
}
