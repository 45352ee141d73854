import { useState } from "preact/hooks";
import { asProblem, type Problem, post } from "./api";
import { refresh } from "./usePolled";

/** A request that a button sends without a dialog. `send` tells whether it succeeded. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Problem>();

  async function send(path: string, body: object): Promise<boolean> {
    setBusy(true);
    const failure = await post(path, body).then(() => undefined, asProblem);
    setProblem(failure);
    setBusy(false);
    refresh();
    return failure === undefined;
  }

  return { busy, problem, send };
}
