import { expect, test } from "vitest";
import { DEFAULT_VIEW, filterParams, listPaths, parseView, type View, viewQuery } from "./view";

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

test("the next runs come before the newest, and no status asks for nothing", () => {
  expect(listPaths({ ...DEFAULT_VIEW, show: ["scheduled", "skipped"] }, 2)).toEqual([
    "runs?range=24h&status=scheduled&sort=scheduledFor&order=desc&limit=1000&offset=0",
    "runs?range=24h&status=skipped&sort=started&order=desc&limit=1000&offset=0",
    "runs?range=24h&status=skipped&sort=started&order=desc&limit=1000&offset=1000",
  ]);
  expect(listPaths({ ...DEFAULT_VIEW, show: [] }, 1)).toEqual([]);
});
