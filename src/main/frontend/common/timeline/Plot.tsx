import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../messages";
import { percent, type Span, type Tick } from "./axis";

const PIXELS_PER_TICK = 110;
const LABEL_PIXELS = 48;

export interface PlotProps {
  span: Span;
  ticks: (span: Span, count: number) => Tick[];
  /** What the axis measures. */
  unit: string;
  /** Where the Now line stands, if there is one. */
  now: number | null;
}

/** The time axis, grid and Now line around a chart. */
export function Plot({ span, ticks, unit, now, children }: PlotProps & { children: ComponentChildren }) {
  const grid = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    observer.observe(grid.current as Element);
    return () => observer.disconnect();
  }, []);

  const left = (time: number) => ({ left: `${percent(span, time)}%` });
  const shownNow = now !== null && now >= span.from && now <= span.to ? now : null;
  const underNow = (time: number) =>
    shownNow !== null && (Math.abs(time - shownNow) / (span.to - span.from)) * width < LABEL_PIXELS;
  return (
    <div class="dbt-plot">
      <div class="dbt-plot__unit">{unit}</div>
      <div class="dbt-plot__grid" ref={grid} aria-hidden="true">
        {ticks(span, Math.max(2, width / PIXELS_PER_TICK)).map((tick) => (
          <div key={tick.at} class="dbt-plot__tick" style={left(tick.at)}>
            {!underNow(tick.at) && <span>{tick.label}</span>}
          </div>
        ))}
        {shownNow !== null && (
          <div class="dbt-plot__now" style={left(shownNow)}>
            <span>{t("timeline.now")}</span>
          </div>
        )}
      </div>
      {children}
    </div>
  );
}
