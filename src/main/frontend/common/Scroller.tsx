import type { ComponentChildren, Ref } from "preact";

interface Props {
  label: string;
  class: string;
  elementRef?: Ref<HTMLElement>;
  onScroll?: () => void;
  children: ComponentChildren;
}

/** An area with scroll bars of its own. */
export function Scroller({ label, class: name, elementRef, onScroll, children }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls only what it can focus
    <section class={`dbt-scroller ${name}`} aria-label={label} tabIndex={0} ref={elementRef} onScroll={onScroll}>
      {children}
    </section>
  );
}
