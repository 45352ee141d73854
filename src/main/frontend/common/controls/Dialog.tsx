import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { asProblem, type Problem } from "../api";
import { t } from "../messages";
import { ProblemAlert } from "../Notices";
import { Button } from "./Button";

interface DialogProps {
  title: string;
  size?: "normal" | "wide" | "full";
  onClose: () => void;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, size = "normal", onClose, children }: DialogProps) {
  const id = useId();
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // Closing, unlike removing, gives the focus back to what opened the dialog.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      class={`jenkins-dialog dbt-dialog dbt-dialog--${size}`}
      aria-labelledby={id}
      onClose={onClose}
    >
      <h2 id={id} class="jenkins-dialog__title">
        {title}
      </h2>
      {children}
      <div class="dbt-dialog__close">
        <Button icon="close" kind="tertiary" label={t("dialog.close")} onClick={onClose} />
      </div>
    </dialog>
  );
}

interface FormProps extends DialogProps {
  submit: string;
  destructive?: boolean;
  /** False while there is nothing that could be submitted. */
  ready?: boolean;
  /** The dialog closes when this succeeds, and shows the cause when it fails. */
  onSubmit: () => Promise<void> | void;
}

export function FormDialog({ submit, destructive, ready = true, onSubmit, children, ...dialog }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Problem>();

  async function send(event: Event) {
    event.preventDefault();
    setBusy(true);
    setProblem(undefined);
    try {
      await onSubmit();
      dialog.onClose();
    } catch (error) {
      setProblem(asProblem(error));
      setBusy(false);
    }
  }

  return (
    <Dialog {...dialog}>
      <form onSubmit={send}>
        <div class="jenkins-dialog__contents">{children}</div>
        <ProblemAlert problem={problem} />
        <div class="jenkins-dialog__buttons">
          <Button onClick={dialog.onClose}>{t("dialog.back")}</Button>
          <Button type="submit" kind={destructive ? "destructive" : "primary"} disabled={busy || !ready}>
            {submit}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
