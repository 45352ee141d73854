import { useId, useRef } from "preact/hooks";
import { Icon, type IconName } from "../Icon";

export interface MenuItem {
  icon: IconName;
  label: string;
  /** Disables the item and says why. */
  refusal?: string;
  onChoose: () => void;
}

/** Three dots that open a list of actions. As a popover, the list is not cut off by a table that scrolls. */
export function Menu({ label, items }: { label: string; items: MenuItem[] }) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);

  function place() {
    const anchor = button.current?.getBoundingClientRect();
    const style = list.current?.style;
    if (anchor && style) {
      const { clientWidth, clientHeight } = document.documentElement;
      const below = anchor.top < clientHeight / 2;
      style.right = `${clientWidth - anchor.right}px`;
      style.top = below ? `${anchor.bottom}px` : "auto";
      style.bottom = below ? "auto" : `${clientHeight - anchor.top}px`;
    }
  }

  function choose(item: MenuItem) {
    if (item.refusal === undefined) {
      list.current?.hidePopover();
      item.onChoose();
    }
  }

  return (
    <>
      <button
        ref={button}
        type="button"
        class="jenkins-button jenkins-button--tertiary dbt-icon-button"
        aria-label={label}
        popovertarget={id}
        onClick={place}
      >
        <Icon name="more" />
      </button>
      <div ref={list} id={id} class="dbt-menu" popover="auto">
        {items.map((item) => (
          <button
            key={item.label}
            type="button"
            aria-disabled={item.refusal !== undefined}
            data-tip={item.refusal}
            onClick={() => choose(item)}
          >
            <Icon name={item.icon} />
            {item.label}
          </button>
        ))}
      </div>
    </>
  );
}
