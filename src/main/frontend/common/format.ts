import { locale, t } from "./messages";
import type { Instant, Run } from "./model";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Stands for a value that nobody reported, which is not the same as zero. */
export const UNKNOWN = "—";

export function count(value: number | null): string {
  return value === null ? UNKNOWN : value.toLocaleString(locale());
}

function decimal(value: number): string {
  return value.toLocaleString(locale(), { maximumFractionDigits: 1 });
}

/** The two largest units, less the second where it is zero. */
export function duration(ms: number | null): string {
  if (ms === null) {
    return UNKNOWN;
  }
  if (ms > 0 && ms < SECOND) {
    return t("unit.milliseconds", Math.floor(ms));
  }
  if (ms < MINUTE) {
    return t("unit.seconds", decimal(ms < 10 * SECOND ? Math.floor(ms / 100) / 10 : Math.floor(ms / SECOND)));
  }
  const units = [
    ["unit.days", Math.floor(ms / DAY)],
    ["unit.hours", Math.floor((ms % DAY) / HOUR)],
    ["unit.minutes", Math.floor((ms % HOUR) / MINUTE)],
    ["unit.seconds", Math.floor((ms % MINUTE) / SECOND)],
  ] as const;
  const largest = units.findIndex(([, amount]) => amount > 0);
  return units
    .slice(largest, largest + 2)
    .filter(([, amount]) => amount > 0)
    .map(([key, amount]) => t(key, amount))
    .join(" ");
}

export function bytes(value: number | null): string {
  if (value === null) {
    return UNKNOWN;
  }
  const mebibytes = Math.round(value / 2 ** 20);
  return mebibytes < 1024 ? t("unit.mebibytes", count(mebibytes)) : t("unit.gibibytes", decimal(mebibytes / 1024));
}

/** Like `2027-01-02 03:00:00`, for a place whose label says that it is UTC. */
export function dateTime(instant: Instant | number | null): string {
  return instant === null ? UNKNOWN : new Date(instant).toISOString().slice(0, 19).replace("T", " ");
}

export function utc(instant: Instant | number | null): string {
  return instant === null ? UNKNOWN : t("time.utc", dateTime(instant));
}

/** Like `5 minutes ago` or `tomorrow`. Days are those of the reader's calendar. */
export function relative(instant: Instant, now: number): string {
  const words = new Intl.RelativeTimeFormat(locale(), { numeric: "auto" });
  const then = Date.parse(instant);
  const distance = Math.abs(then - now);
  if (distance < MINUTE) {
    return words.format(Math.trunc((then - now) / SECOND), "second");
  }
  if (distance < HOUR) {
    return words.format(Math.trunc((then - now) / MINUTE), "minute");
  }
  if (distance < DAY) {
    return words.format(Math.trunc((then - now) / HOUR), "hour");
  }
  const midnight = (time: number) => new Date(time).setHours(0, 0, 0, 0);
  return words.format(Math.round((midnight(then) - midnight(now)) / DAY), "day");
}

export function trigger(run: Run): string {
  return t(`trigger.${run.trigger}`, run.rerunOf ?? "");
}

/** The lines that have something to say, for a tooltip. */
export function lines(...parts: (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join("\n");
}
