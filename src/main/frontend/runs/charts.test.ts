import { expect, test } from "vitest";
import { HOUR } from "../common/format";
import { afterNoon, aRun, NOON } from "../testing/fixtures";
import { memoryStack } from "./memoryStack";
import { slotLanes, spanOf } from "./slotLanes";

test("runs stand at their slots, and those outside the span are not lost", () => {
  const lanes = slotLanes(
    [
      aRun({ id: 6, job: "daily", queuedAt: afterNoon(-60_000) }),
      aRun({ id: 5, status: "scheduled", scheduledFor: afterNoon(5 * HOUR) }),
      aRun({ id: 4, scheduledFor: afterNoon(-50 * HOUR) }),
      aRun({ id: 3, scheduledFor: afterNoon(-HOUR) }),
      aRun({ id: 2, scheduledFor: afterNoon(-HOUR) }),
    ],
    spanOf("4h", NOON),
  );
  expect(lanes).toMatchObject([
    { job: "daily", bars: [{ at: NOON - 60_000 }] },
    {
      job: "hourly",
      bars: [
        { run: { id: 2 }, attempt: 0, attempts: 2 },
        { run: { id: 3 }, attempt: 1, attempts: 2 },
      ],
      earlier: [{ id: 4 }],
      next: { id: 5 },
    },
  ]);
});

test("memory is stacked by job and cut by run", () => {
  const { patches, totals } = memoryStack({
    from: afterNoon(0),
    stepMs: 10,
    series: [
      { job: "a", bytes: [5, 7, 0], runs: [1, 2, null] },
      { job: "b", bytes: [0, 3, 4], runs: [null, 3, 3] },
    ],
  });
  expect(patches.map((patch) => patch.run)).toEqual([1, 2, 3]);
  expect(patches[2]?.steps).toEqual([
    { at: NOON + 10, low: 7, high: 10 },
    { at: NOON + 20, low: 0, high: 4 },
  ]);
  expect([...totals.values()]).toEqual([5, 10, 4]);
});
