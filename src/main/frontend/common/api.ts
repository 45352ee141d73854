import { synchronise } from "./clock";
import { t } from "./messages";
import { apiUrl } from "./urls";

const READ_TIMEOUT_MS = 20_000;

/** A request that gave no result. Its message is written for the reader. */
export class Problem extends Error {
  /** The HTTP status, or null if nothing answered. */
  readonly status: number | null;

  constructor(message: string, status: number | null) {
    super(message);
    this.status = status;
  }

  /** Whether the server is away, so that the same request may work later. */
  get lost(): boolean {
    return this.status === null || this.status >= 500;
  }
}

export function asProblem(error: unknown): Problem {
  return error instanceof Problem ? error : new Problem(t("problem.unreachable"), null);
}

export interface Reply<T> {
  body: T;
  etag: string | null;
}

/** Reads a resource. Gives `previous` itself if nothing has changed since that reply. */
export async function get<T>(path: string, signal: AbortSignal, previous?: Reply<T>): Promise<Reply<T>> {
  const response = await fetch(apiUrl(path), {
    cache: "no-store",
    headers: previous?.etag ? { "If-None-Match": previous.etag } : {},
    signal: AbortSignal.any([signal, AbortSignal.timeout(READ_TIMEOUT_MS)]),
  });
  const date = response.headers.get("Date");
  if (date !== null) {
    synchronise(date);
  }
  if (response.status === 304 && previous) {
    return previous;
  }
  return { body: await read<T>(response), etag: response.headers.get("ETag") };
}

export async function post<T>(path: string, body: object): Promise<T> {
  const { crumbHeader, crumbValue } = document.head.dataset;
  const crumb = crumbHeader && crumbValue ? { [crumbHeader]: crumbValue } : {};
  const headers = { "Content-Type": "application/json", ...crumb };
  return read<T>(await fetch(apiUrl(path), { method: "POST", headers, body: JSON.stringify(body) }));
}

async function read<T>(response: Response): Promise<T> {
  if (response.ok) {
    return response.json();
  }
  // Jenkins itself, or a proxy before it, answers in HTML: an ended session, a stale crumb, a restart.
  const body: { error?: string } = await response.json().catch(() => ({}));
  const signedOut = response.status === 401 || response.status === 403;
  const message = body.error ?? (signedOut ? t("problem.session") : t("problem.status", response.status));
  throw new Problem(message, response.status);
}
