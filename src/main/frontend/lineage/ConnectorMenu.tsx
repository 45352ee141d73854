import { useEffect, useRef, useState } from "preact/hooks";
import { Checkbox } from "../common/controls/Choices";
import { Icon } from "../common/Icon";
import { t } from "../common/messages";

interface Props {
  connectors: string[];
  ticked: string[];
  onChange: (ticked: string[]) => void;
}

export function ConnectorMenu({ connectors, ticked, onChange }: Props) {
  const [open, setOpen] = useState(false);
  const element = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    const leave = (event: Event) => element.current?.contains(event.target as Node) || setOpen(false);
    const dismiss = (event: KeyboardEvent) => {
      if (event.key === "Escape") {
        event.preventDefault();
        element.current?.querySelector("button")?.focus();
        setOpen(false);
      }
    };
    if (open) {
      document.addEventListener("pointerdown", leave, options);
      document.addEventListener("focusin", leave, options);
      document.addEventListener("keydown", dismiss, options);
    }
    return () => listening.abort();
  }, [open]);

  return (
    <div ref={element} class="dbt-dropdown">
      <button type="button" class="jenkins-button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name="plug" />
        {t("lineage.column.connector")}
        {ticked.length > 0 && <span class="dbt-badge dbt-tone--running">{ticked.length}</span>}
      </button>
      {open && (
        <fieldset class="dbt-dropdown__list" aria-label={t("lineage.column.connector")} tabIndex={-1}>
          <p class="dbt-note">{connectors.length > 0 ? t("lineage.connectors.hint") : t("lineage.connectors.none")}</p>
          {connectors.map((name) => (
            <Checkbox
              key={name}
              checked={ticked.includes(name)}
              onChange={(checked) => onChange(connectors.filter((it) => (it === name ? checked : ticked.includes(it))))}
            >
              {name}
            </Checkbox>
          ))}
        </fieldset>
      )}
    </div>
  );
}
