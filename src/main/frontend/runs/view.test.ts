import { expect, test } from "vitest";
import { DEFAULT_VIEW, filterParams, parseView, type View, viewQuery } from "./view";

const REMEMBERED: View = { ...DEFAULT_VIEW, range: "7d", show: ["skipped"] };

test("by default a day is listed, with every status but skipped", () => {
  expect(filterParams(DEFAULT_VIEW)).toMatchObject({
    range: "24h",
    status: "scheduled,queued,running,success,failed,cancelled,interrupted",
  });
});

test.each<View>([
  DEFAULT_VIEW,
  { ...DEFAULT_VIEW, show: [] },
  {
    range: { from: "2027-01-01T00:00:00Z", to: "2027-01-02T00:00:00Z" },
    show: ["running", "failed"],
    job: "shop/a & b",
    q: "tag:x+ 100%2C #",
    backfill: 3,
    sort: { by: "rows", order: "asc" },
  },
])("an address shows the same view whatever the browser remembers: %#", (view) => {
  expect(parseView(viewQuery(view), REMEMBERED)).toEqual(view);
});

test("what an address gets wrong is ignored", () => {
  const search = "?range=constructor&from=2027-02-01&to=2027-01-01&sort=colour&backfill=x";
  expect(parseView(search, REMEMBERED)).toEqual(REMEMBERED);
});
