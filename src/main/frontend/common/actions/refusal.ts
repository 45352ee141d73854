import { t } from "../messages";
import type { Run, RunAction } from "../model";

/** Why an action does not apply to all of the runs, or undefined if it does. */
export function refusal(action: RunAction, runs: Run[]): string | undefined {
  const refused = runs.filter((run) => run.refusals[action] !== undefined);
  const first = refused[0];
  const reason = first?.refusals[action];
  if (first === undefined || reason === undefined || runs.length === 1) {
    return reason;
  }
  return t("action.refusedFor", refused.length, runs.length, first.id, reason);
}
