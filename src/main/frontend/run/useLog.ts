import { useEffect, useRef, useState } from "preact/hooks";
import { get, type Problem } from "../common/api";
import { poll } from "../common/poll";
import { query } from "../common/urls";
import { append, type LogText, NO_LOG } from "./logText";
import type { LogPiece } from "./model";

const POLL_MS = 1000;

interface State {
  text: LogText;
  /** Undefined until the first answer. */
  available?: boolean;
  done?: boolean;
  /** The line that reports on the node, counted from 0; null if none does. */
  line?: number | null;
  /** Whether reading stopped before the end, so that the node's line is not dropped to make room. */
  partial?: boolean;
  problem?: Problem;
}

/** Reads a run's log from near its end, or from where it reports on a node, and goes on until it is complete. */
export function useLog(run: number, finished: boolean, node: string | null): State {
  const [state, setState] = useState<State>({ text: NO_LOG });
  const next = useRef<number | null>(null);

  useEffect(() => {
    async function step(signal: AbortSignal) {
      const first = next.current === null;
      const from = first ? { node } : { start: next.current };
      const piece = (await get<LogPiece>(`runs/${run}/log${query(from)}`, signal)).body;
      signal.throwIfAborted();
      const { available, more } = piece;
      if (available) {
        next.current = piece.next;
      }
      // A run that has not started has no log yet, but may get one.
      const done = available ? piece.done && !more : finished;
      const partial = node !== null && !first && more;
      setState((old) => ({
        text: append(old.text, piece),
        available,
        done,
        partial,
        line: first ? piece.line : old.line,
      }));
      if (done || partial) {
        return null;
      }
      return more ? 0 : POLL_MS;
    }
    return poll(step, (problem) => setState((old) => ({ ...old, problem })));
  }, [run, finished, node]);

  return state;
}
