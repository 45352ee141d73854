import type { AriaAttributes } from "preact";
import { Icon } from "../Icon";

interface Props {
  label: string;
  hint?: string;
  value: string;
  onChange: (value: string) => void;
  /** For a field with a list of suggestions: what ties it to the list, and the keys that move through it. */
  combobox?: AriaAttributes & { onKeyDown: (event: KeyboardEvent) => void };
}

export function Search({ label, value, onChange, hint, combobox }: Props) {
  return (
    <div class="jenkins-search dbt-search" data-tip={value === "" ? hint : undefined}>
      <div class="jenkins-search__icon">
        <Icon name="search" />
      </div>
      <input
        class="jenkins-input jenkins-search__input"
        {...(combobox ? { type: "text", role: "combobox", ...combobox } : { type: "search" })}
        aria-label={label}
        placeholder={label}
        value={value}
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </div>
  );
}
