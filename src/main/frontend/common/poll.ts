import { asProblem, type Problem } from "./api";

const RETRY_MS = 3000;

/**
 * Calls `step` at once, and again after the milliseconds that it gives, until it gives null. A step that fails is
 * reported and tried again. Nothing more is asked while the tab is hidden. Gives the function that stops it.
 */
export function poll(
  step: (signal: AbortSignal) => Promise<number | null>,
  onProblem: (problem: Problem) => void,
): () => void {
  const controller = new AbortController();
  const { signal } = controller;
  let timer: number | undefined;

  async function ask() {
    let delay: number | null = RETRY_MS;
    try {
      delay = await step(signal);
    } catch (error) {
      if (!signal.aborted) {
        onProblem(asProblem(error));
      }
    }
    if (delay !== null && !signal.aborted) {
      timer = setTimeout(askWhenVisible, delay);
    }
  }

  function askWhenVisible() {
    if (document.hidden) {
      document.addEventListener("visibilitychange", askWhenVisible, { once: true, signal });
    } else {
      void ask();
    }
  }

  void ask();
  return () => {
    controller.abort();
    clearTimeout(timer);
  };
}
