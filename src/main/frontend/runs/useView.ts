import { useState } from "preact/hooks";
import { DEFAULT_VIEW, parseView, type View, viewQuery } from "./view";

const STORAGE_KEY = "dbt.runs.view";

/** A browser may deny storage; the page then works without remembering. */
function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function recall(): View {
  return parseView(withStorage((storage) => storage.getItem(STORAGE_KEY)) ?? "", DEFAULT_VIEW);
}

/** A search, a job and a custom period answer one question, and would puzzle the reader on the next visit. */
function remember({ range, show }: View) {
  const lasting = { ...DEFAULT_VIEW, range: typeof range === "string" ? range : recall().range, show };
  withStorage((storage) => storage.setItem(STORAGE_KEY, viewQuery(lasting)));
}

function share(view: View) {
  history.replaceState(null, "", viewQuery(view) + location.hash);
}

/** The view, from the address or else as this browser last had it. Changes are written to both. */
export function useView(): [View, (change: Partial<View>) => void] {
  const [view, setView] = useState(() => {
    const first = parseView(location.search, recall());
    if (viewQuery(first) !== viewQuery(DEFAULT_VIEW)) {
      share(first);
    }
    return first;
  });

  function change(changes: Partial<View>) {
    setView((old) => {
      const next = { ...old, ...changes };
      share(next);
      if (next.backfill === null && (changes.range || changes.show)) {
        remember(next);
      }
      return next;
    });
  }

  return [view, change];
}
