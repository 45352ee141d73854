import { useMemo, useState } from "preact/hooks";
import { query } from "../common/urls";
import { usePolledAll } from "../common/usePolled";
import type { RunPage } from "./model";
import { filterParams, type View } from "./view";

export const POLL_MS = 2000;
export const PAGE_SIZE = 1000;

/** The runs of a view, kept up to date, with as many pages as the reader has asked for. */
export function useRuns(view: View) {
  const params = { ...filterParams(view), sort: view.sort.by, order: view.sort.order };
  const question = query(params);
  const [asked, setAsked] = useState({ question, pages: 1 });
  const pages = asked.question === question ? asked.pages : 1;

  // To the API, no status means every status.
  const paths = Array.from(
    { length: view.show.length === 0 ? 0 : pages },
    (_, page) => `runs${query({ ...params, limit: PAGE_SIZE, offset: page * PAGE_SIZE })}`,
  );
  const { data, loading, problem } = usePolledAll<RunPage>(paths, POLL_MS);

  // A run that arrives between the requests for two pages pushes another one into both.
  const runs = useMemo(
    () => data && [...new Map(data.flatMap((page) => page.runs).map((run) => [run.id, run])).values()],
    [data],
  );

  return {
    runs,
    question,
    loading,
    problem,
    more: data?.at(-1)?.more ?? false,
    loadMore: () => setAsked({ question, pages: pages + 1 }),
  };
}
