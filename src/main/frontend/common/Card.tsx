import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Props {
  title: string;
  class?: string;
  controls?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, class: name = "", controls, children }: Props) {
  const id = useId();
  return (
    <section class={`dbt-card ${name}`} aria-labelledby={id}>
      <div class="dbt-card__head">
        <h2 id={id}>{title}</h2>
        {controls}
      </div>
      {children}
    </section>
  );
}
