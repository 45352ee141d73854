import { expect, test } from "vitest";
import { NOON } from "../../testing/fixtures";
import { DAY, MINUTE } from "../format";
import { clockTicks, elapsedTicks, percent } from "./axis";

test("midnight is named by its date", () => {
  const labels = clockTicks({ from: NOON, to: NOON + DAY }, 4).map((tick) => tick.label);
  expect(labels).toEqual(["12:00", "18:00", "Jan 3", "06:00", "12:00"]);
});

test("elapsed time counts from the start of the span", () => {
  const from = NOON + 1234;
  expect(elapsedTicks({ from, to: from + MINUTE }, 2)).toEqual([
    { at: from, label: "0s" },
    { at: from + MINUTE / 2, label: "30s" },
    { at: from + MINUTE, label: "1m" },
  ]);
});

test("nothing is placed outside the span", () => {
  expect([-5, 5, 50].map((time) => percent({ from: 0, to: 20 }, time))).toEqual([0, 25, 100]);
});
