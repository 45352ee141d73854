import { scaleUtc } from "d3-scale";
import { DAY, duration } from "../format";
import { locale } from "../messages";

/** A stretch of time, in milliseconds since the epoch. */
export interface Span {
  from: number;
  to: number;
}

export interface Tick {
  at: number;
  label: string;
}

/** How far along a span a time lies, from 0 to 100. */
export function percent(span: Span, time: number): number {
  return Math.min(100, Math.max(0, (100 * (time - span.from)) / (span.to - span.from)));
}

/** Round times of day in UTC; midnight is named by its date. */
export function clockTicks(span: Span, count: number): Tick[] {
  const date = new Intl.DateTimeFormat(locale(), { month: "short", day: "numeric", timeZone: "UTC" });
  return scaleUtc([span.from, span.to], [0, 1])
    .ticks(count)
    .map((tick) => ({
      at: tick.getTime(),
      label: tick.getTime() % DAY === 0 ? date.format(tick) : tick.toISOString().slice(11, 19).replace(/:00$/, ""),
    }));
}

/** Round amounts of time since the start of the span. */
export function elapsedTicks(span: Span, count: number): Tick[] {
  return scaleUtc([0, span.to - span.from], [0, 1])
    .ticks(count)
    .map((tick) => ({ at: span.from + tick.getTime(), label: duration(tick.getTime()) }));
}
