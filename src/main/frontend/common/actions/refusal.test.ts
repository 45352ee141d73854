import { expect, test } from "vitest";
import { aRun } from "../../testing/fixtures";
import { refusal } from "./refusal";

const finished = aRun({ id: 4, refusals: { skip: "It has finished." } });
const queued = aRun({ id: 5 });

test("an action applies only if it applies to every run", () => {
  expect(refusal("rerun", [queued, finished])).toBeUndefined();
  expect(refusal("skip", [queued, finished])).toBe(
    "This does not apply to 1 of the 2 selected runs.\n#4: It has finished.",
  );
});

test("one run gives its own reason", () => {
  expect(refusal("skip", [finished])).toBe("It has finished.");
});
