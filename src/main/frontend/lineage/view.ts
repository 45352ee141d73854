import { useState } from "preact/hooks";
import { query } from "../common/urls";
import type { Scope } from "./model";

/** What the reader has asked to see. All of it stands in the address, so that a view can be shared. */
export interface View {
  /** The selected node. */
  node: string | null;
  focus: string | null;
  depth: string | null;
  limit: string | null;
  stale: boolean;
  connectors: string[];
  /** The opened folds, in order: `+ID` for parents and `ID+` for children. */
  expand: string[];
}

export type ChangeView = (changes: Partial<View>) => void;

export function parseView(search: string): View {
  const values = new URLSearchParams(search);
  const list = (name: string) => values.get(name)?.split("\n").filter(Boolean) ?? [];
  return {
    node: values.get("node") || null,
    focus: values.get("focus") || null,
    depth: values.get("depth") || null,
    limit: values.get("limit") || null,
    stale: values.get("stale") === "true",
    connectors: list("connectors"),
    expand: list("expand"),
  };
}

export const WHOLE_VIEW = parseView("");

function parameters({ stale, connectors, expand, ...plain }: View) {
  return { ...plain, stale: stale ? "true" : null, connectors: connectors.join("\n"), expand: expand.join("\n") };
}

/** A query string with this view, and with those parameters of `search` that belong to the page around it. */
export function withView(search: string, view: View): string {
  return query({ ...Object.fromEntries(new URLSearchParams(search)), ...parameters(view) });
}

/** The selection is no part of it, so a click never moves a node. */
export function graphPath(scope: Scope, view: View): string {
  return `lineage${query({ ...scope, ...parameters(view), node: null })}`;
}

export function nodePath(scope: Scope, id: string): string {
  return `lineage/node${query({ ...scope, id })}`;
}

export function useView(): [View, ChangeView] {
  const [view, setView] = useState(() => parseView(location.search));
  const change: ChangeView = (changes) =>
    setView((old) => {
      const next = { ...old, ...changes };
      history.replaceState(history.state, "", location.pathname + withView(location.search, next) + location.hash);
      return next;
    });
  return [view, change];
}
