import { useEffect, useState } from "preact/hooks";

/** A Date header has whole seconds and takes time to arrive, so a smaller difference is noise. */
const TOLERANCE_MS = 2000;

let skewMs = 0;

/** Follows the server's clock, so that a wrong clock in the browser shows no wrong durations. */
export function synchronise(dateHeader: string): void {
  const measured = Date.parse(dateHeader) + 500 - Date.now();
  if (Math.abs(measured - skewMs) > TOLERANCE_MS) {
    skewMs = measured;
  }
}

export function now(): number {
  return Date.now() + skewMs;
}

/** The server's time. Renders the caller again every `stepMs`, or never if that is null. */
export function useNow(stepMs: number | null): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (stepMs === null) {
      return undefined;
    }
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), stepMs);
    return () => clearInterval(timer);
  }, [stepMs]);
  return now();
}
