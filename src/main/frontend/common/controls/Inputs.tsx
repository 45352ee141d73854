import { useId } from "preact/hooks";
import { Icon } from "../Icon";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

interface FieldProps extends Props {
  type?: "text" | "datetime-local";
  hint?: string;
  required?: boolean;
}

export function Field({ label, value, onChange, type = "text", hint, required }: FieldProps) {
  const id = useId();
  return (
    <div class="dbt-field">
      <label for={id}>{label}</label>
      <input
        id={id}
        class="jenkins-input"
        type={type as "text"}
        value={value}
        required={required}
        autocomplete="off"
        spellcheck={false}
        aria-describedby={hint && `${id}-hint`}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      {hint && (
        <div id={`${id}-hint`} class="dbt-muted">
          {hint}
        </div>
      )}
    </div>
  );
}

export function Search({ label, value, onChange, hint }: Props & { hint?: string }) {
  return (
    <div class="jenkins-search dbt-search" data-tip={value === "" ? hint : undefined}>
      <div class="jenkins-search__icon">
        <Icon name="search" />
      </div>
      <input
        class="jenkins-input jenkins-search__input"
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        spellcheck={false}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </div>
  );
}
