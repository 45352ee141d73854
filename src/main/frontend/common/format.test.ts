import { expect, test } from "vitest";
import { afterNoon, aRun, NOON } from "../testing/fixtures";
import { bytes, count, DAY, duration, HOUR, MINUTE, relative, SECOND, trigger, utc } from "./format";
import { dbtTime } from "./model";

test.each([
  [0, "0s"],
  [42, "42 ms"],
  [4290, "4.2s"],
  [59_999, "59s"],
  [MINUTE, "1m"],
  [61 * SECOND, "1m 1s"],
  [HOUR + 59 * SECOND, "1h"],
  [2 * DAY + 3 * HOUR + MINUTE, "2d 3h"],
])("%i ms reads %s", (ms, text) => {
  expect(duration(ms)).toBe(text);
});

test("what is unknown is a dash, and zero is zero", () => {
  expect([count(null), duration(null), bytes(null), utc(null)]).toEqual(["—", "—", "—", "—"]);
  expect([count(0), count(12_345)]).toEqual(["0", "12,345"]);
});

test("memory changes its unit without ever reading 1,024 MiB", () => {
  expect([bytes(200 * 2 ** 20), bytes(2 ** 30 - 1), bytes(2.5 * 2 ** 30)]).toEqual(["200 MiB", "1 GiB", "2.5 GiB"]);
});

test.each([
  [0, "now"],
  [-5 * MINUTE, "5 minutes ago"],
  [2 * HOUR + MINUTE, "in 2 hours"],
  [-25 * HOUR, "yesterday"],
  [25 * HOUR, "tomorrow"],
  [-37 * HOUR, "2 days ago"],
])("%i ms from noon is %s", (ms, text) => {
  expect(relative(afterNoon(ms), NOON)).toBe(text);
});

test("an exact time is in UTC", () => {
  expect(utc("2027-01-02T03:04:05.678Z")).toBe("2027-01-02 03:04:05 UTC");
});

test("a rerun names its original", () => {
  expect(trigger(aRun({ trigger: "rerun", rerunOf: 1234 }))).toBe("Rerun of #1234");
});

test("the time of a running dbt adds to that of its earlier commands", () => {
  expect(dbtTime(aRun({ durationMs: 500, dbtSince: afterNoon(-2000) }), NOON)).toBe(2500);
  expect(dbtTime(aRun({ durationMs: null, dbtSince: afterNoon(300) }), NOON)).toBe(0);
  expect(dbtTime(aRun({ durationMs: null }), NOON)).toBeNull();
});
