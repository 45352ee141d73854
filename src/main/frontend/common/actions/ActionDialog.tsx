import type { Run, RunAction } from "../model";
import { RepeatDialog } from "./RepeatDialog";
import { StopDialog } from "./StopDialog";

export interface ActionRequest {
  action: RunAction;
  runs: Run[];
}

interface Props extends ActionRequest {
  /** Called with a sentence that says what was done, unless the page is left for a new run. */
  onDone: (summary: string) => void;
  onClose: () => void;
}

/** Confirms an action on one run or several, and carries it out. */
export function ActionDialog({ action, ...props }: Props) {
  return action === "cancel" || action === "skip" ? (
    <StopDialog action={action} {...props} />
  ) : (
    <RepeatDialog action={action} {...props} />
  );
}
