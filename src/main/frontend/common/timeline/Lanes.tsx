import type { ComponentChildren } from "preact";
import { Scroller } from "../Scroller";
import type { Tone } from "../Status";
import { useVirtualRows } from "../table/useVirtualRows";
import { percent, type Span } from "./axis";
import { Plot, type PlotProps } from "./Plot";

const LANE_HEIGHT = 32;

interface Props<L> extends PlotProps {
  label: string;
  lanes: L[];
  name: (lane: L) => ComponentChildren;
  bars: (lane: L) => ComponentChildren;
  note: (lane: L) => ComponentChildren;
}

const keyOf = (lane: { key: string }) => lane.key;

/**
 * Any number of rows of bars on one time axis. The bars are for the eye and the pointer; the table on the same page
 * holds the same things for the keyboard and for screen readers.
 */
export function Lanes<L extends { key: string }>({ label, lanes, name, bars, note, ...plot }: Props<L>) {
  const { scroller, items, tail } = useVirtualRows<L>({ rows: lanes, keyOf, height: LANE_HEIGHT });
  return (
    <Plot {...plot}>
      <Scroller label={label} class="dbt-lanes" elementRef={scroller}>
        {items.map(({ row, key, gap }) => (
          <div key={key} class="dbt-lane" style={{ height: `${LANE_HEIGHT}px`, marginTop: `${gap}px` }}>
            <div class="dbt-lane__name">{name(row)}</div>
            <div class="dbt-lane__bars" aria-hidden="true">
              {bars(row)}
            </div>
            <div class="dbt-lane__note">{note(row)}</div>
          </div>
        ))}
        <div style={{ height: `${tail}px` }} />
      </Scroller>
    </Plot>
  );
}

/** The position of a bar in its lane. */
export function place(span: Span, start: number, end: number) {
  const left = percent(span, start);
  return { left: `${left}%`, width: `${percent(span, end) - left}%` };
}

export function barClass(tone: Tone): string {
  return `dbt-bar dbt-tone--${tone}`;
}

export function Legend({ entries }: { entries: { swatch: string; label: string }[] }) {
  return (
    <ul class="dbt-legend">
      {entries.map(({ swatch, label }) => (
        <li key={label}>
          <span class={swatch} />
          {label}
        </li>
      ))}
    </ul>
  );
}
