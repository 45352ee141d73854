let root = "";

/** Takes Jenkins' context path. Called once, before anything is rendered. */
export function setRoot(path: string): void {
  root = path;
}

/** Resolves an address that the API gave. */
export function rootUrl(path: string): string {
  return `${root}/${path}`;
}

export function apiUrl(path: string): string {
  return rootUrl(`dbt/v1/${path}`);
}

export function runUrl(id: number): string {
  return rootUrl(`dbt/runs/${id}`);
}

/** A run's page, with its log open at a node. */
export function logUrl(run: number, node: string): string {
  return runUrl(run) + query({ log: node });
}

/** A query string, with its question mark, of the values that are not empty. */
export function query(values: Record<string, string | number | null | undefined>): string {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    (value ?? "") === "" ? [] : [[name, String(value)]],
  );
  // Commas and colons are legal in a query, and a shared address reads better with them.
  return pairs.length === 0 ? "" : `?${new URLSearchParams(pairs)}`.replace(/%2C|%3A/g, decodeURIComponent);
}
