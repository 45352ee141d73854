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
  problem?: Problem;
}

/** Reads a run's log from near its end, and goes on until it is complete. */
export function useLog(run: number, finished: boolean): State {
  const [state, setState] = useState<State>({ text: NO_LOG });
  const next = useRef<number | null>(null);

  useEffect(() => {
    async function step(signal: AbortSignal) {
      const piece = (await get<LogPiece>(`runs/${run}/log${query({ start: next.current })}`, signal)).body;
      signal.throwIfAborted();
      const { available, more } = piece;
      if (available) {
        next.current = piece.next;
      }
      // A run that has not started has no log yet, but may get one.
      const done = available ? piece.done && !more : finished;
      setState((old) => ({ text: append(old.text, piece), available, done }));
      if (done) {
        return null;
      }
      return more ? 0 : POLL_MS;
    }
    return poll(step, (problem) => setState((old) => ({ ...old, problem })));
  }, [run, finished]);

  return state;
}
