import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { Option } from "./Choices";

/** The open tab, which the address keeps so that it can be linked to. */
export function useTab<V extends string>(names: readonly [V, ...V[]]): [V, (tab: V) => void] {
  const [tab, setTab] = useState(
    () => names.find((name) => name === new URLSearchParams(location.search).get("tab")) ?? names[0],
  );

  function open(next: V) {
    const address = new URL(location.href);
    address.searchParams.set("tab", next);
    history.replaceState(null, "", address);
    setTab(next);
  }

  return [tab, open];
}

interface Props<V extends string> {
  label: string;
  tabs: Option<V>[];
  value: V;
  onChange: (tab: V) => void;
  /** The open tab's panel. */
  children: ComponentChildren;
}

export function Tabs<V extends string>({ label, tabs, value, onChange, children }: Props<V>) {
  const id = useId();

  function move(event: KeyboardEvent, from: number) {
    const index = { ArrowLeft: from - 1, ArrowRight: (from + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const next = index === undefined ? undefined : tabs.at(index);
    if (next) {
      event.preventDefault();
      onChange(next.value);
      document.getElementById(id + next.value)?.focus();
    }
  }

  return (
    <>
      <div class="dbt-tabs" role="tablist" aria-label={label}>
        {tabs.map((tab, index) => (
          <button
            key={tab.value}
            id={id + tab.value}
            type="button"
            role="tab"
            aria-selected={tab.value === value}
            aria-controls={id}
            tabIndex={tab.value === value ? 0 : -1}
            onClick={() => onChange(tab.value)}
            onKeyDown={(event) => move(event, index)}
          >
            {tab.label}
          </button>
        ))}
      </div>
      <div id={id} role="tabpanel" aria-labelledby={id + value}>
        {children}
      </div>
    </>
  );
}
