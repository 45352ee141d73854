import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { refusal } from "../common/actions/refusal";
import { Button } from "../common/controls/Button";
import { count } from "../common/format";
import type { IconName } from "../common/Icon";
import { plural, t } from "../common/messages";
import type { Run, RunAction } from "../common/model";

interface Props {
  listed: number;
  /** Whether the period has runs beyond those listed. */
  more: boolean;
  selected: Run[];
  onAction: (action: RunAction) => void;
  onClear: () => void;
  /** Shown while nothing is selected. */
  children: ComponentChildren;
}

export function SelectionBar({ listed, more, selected, onAction, onClear, children }: Props) {
  const summary = useRef<HTMLSpanElement>(null);
  const active = selected.length > 0;

  const button = (action: RunAction, icon: IconName, label: string) => (
    <Button icon={icon} kind="tertiary" refusal={refusal(action, selected)} onClick={() => onAction(action)}>
      {label}
    </Button>
  );

  function clear() {
    // The button that has the focus is about to go.
    summary.current?.focus();
    onClear();
  }

  return (
    <div class={`dbt-selection ${active ? "dbt-selection--active" : ""}`}>
      <span class="dbt-selection__count" ref={summary} tabIndex={-1} aria-live={active ? "polite" : "off"}>
        {active && t("selection.count", count(selected.length))}
        {!active && (more ? t("runs.first", count(listed)) : plural("runs.count", listed))}
      </span>
      {active ? (
        <>
          {button("rerun", "rerun", t("action.rerun"))}
          {button("retry", "retry", t("action.retry"))}
          {button("skip", "skip", plural("skip.submit", selected.length))}
          {button("cancel", "stop", plural("cancel.submit", selected.length))}
          <Button icon="close" kind="tertiary" onClick={clear}>
            {t("selection.clear")}
          </Button>
        </>
      ) : (
        children
      )}
    </div>
  );
}
