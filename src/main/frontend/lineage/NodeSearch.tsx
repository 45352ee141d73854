import { useEffect, useId, useState } from "preact/hooks";
import { asProblem, get } from "../common/api";
import { Search } from "../common/controls/Search";
import { Icon } from "../common/Icon";
import { plural, t } from "../common/messages";
import { query } from "../common/urls";
import type { Named, Scope } from "./model";
import { kind, kindIcon } from "./words";

const TYPING_MS = 80;

interface Matches {
  path: string;
  nodes: Named[];
  note: string;
}

function useMatches(path: string | null): Matches | undefined {
  const [matches, setMatches] = useState<Matches>();
  useEffect(() => {
    if (path === null) {
      return setMatches(undefined);
    }
    const asking = new AbortController();
    const timer = setTimeout(async () => {
      const found = await get<{ nodes: Named[]; total: number }>(path, asking.signal).then(
        ({ body }) => ({ nodes: body.nodes, note: plural("lineage.matches", body.total) }),
        (error) => ({ nodes: [], note: asProblem(error).message }),
      );
      if (!asking.signal.aborted) {
        setMatches({ path, ...found });
      }
    }, TYPING_MS);
    return () => {
      clearTimeout(timer);
      asking.abort();
    };
  }, [path]);
  return matches;
}

/** Finds a node, folded or not. */
export function NodeSearch({ scope, onPick }: { scope: Scope; onPick: (id: string) => void }) {
  const id = useId();
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const [entered, setEntered] = useState(false);
  const path = text.trim() === "" ? null : `lineage/search${query({ ...scope, text })}`;
  const matches = useMatches(path);
  const nodes = matches?.nodes ?? [];

  function pick(node: Named | undefined) {
    setEntered(false);
    if (node) {
      setText("");
      onPick(node.id);
    }
  }

  // Enter waits for the matches of what has been typed.
  useEffect(() => void (entered && matches?.path === path && pick(nodes[active])), [entered, matches]);
  useEffect(() => document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && nodes.length > 0) {
      event.preventDefault();
      setActive((active + step + nodes.length) % nodes.length);
    } else if (event.key === "Escape" && text !== "") {
      event.preventDefault();
      setText("");
    }
    setEntered(event.key === "Enter");
  }

  return (
    <div class="dbt-dropdown dbt-node-search">
      <Search
        label={t("lineage.search")}
        value={text}
        onChange={(typed) => {
          setText(typed);
          setActive(0);
        }}
        combobox={{
          "aria-expanded": nodes.length > 0,
          "aria-controls": nodes.length > 0 ? id : undefined,
          "aria-activedescendant": nodes[active] && `${id}-${active}`,
          onKeyDown,
        }}
      />
      {matches && (
        <div class="dbt-dropdown__list">
          <p class="dbt-note" role="status">
            {matches.note}
          </p>
          <div id={id} role="listbox" aria-label={t("lineage.search")} hidden={nodes.length === 0}>
            {nodes.map((node, index) => (
              <button
                key={node.id}
                id={`${id}-${index}`}
                type="button"
                role="option"
                aria-selected={index === active}
                tabIndex={-1}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => pick(node)}
              >
                <Icon name={kindIcon(node)} />
                <span>{node.name}</span>
                <span class="dbt-note">{kind(node)}</span>
              </button>
            ))}
          </div>
        </div>
      )}
    </div>
  );
}
