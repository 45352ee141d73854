import { now, useNow } from "./clock";
import { duration, MINUTE, relative, SECOND, UNKNOWN, utc } from "./format";
import { dbtTime, type Instant, type Run } from "./model";

export function RelativeTime({ instant }: { instant: Instant }) {
  const near = Math.abs(Date.parse(instant) - now()) < 2 * MINUTE;
  const time = useNow(near ? SECOND : 15 * SECOND);
  return (
    <time dateTime={instant} data-tip={utc(instant)}>
      {relative(instant, time)}
    </time>
  );
}

/** How long dbt ran. It counts up while dbt is running. */
export function RunDuration({ run }: { run: Run }) {
  const ms = dbtTime(run, useNow(run.dbtSince === null ? null : SECOND));
  if (ms === null) {
    return <>{UNKNOWN}</>;
  }
  return <>{duration(run.dbtSince === null ? ms : ms - (ms % SECOND))}</>;
}
