import { useEffect, useState } from "preact/hooks";
import { asProblem, type Problem, post } from "./api";

interface Outcome<T> {
  data?: T;
  problem?: Problem;
}

/** What a request would do. Empty until the answer to this very request has come, and while there is no request. */
export function useDryRun<T>(path: string, request: object | null, delayMs = 0): Outcome<T> {
  const key = request && JSON.stringify({ ...request, dryRun: true });
  const [answer, setAnswer] = useState<Outcome<T> & { key?: string }>({});

  useEffect(() => {
    if (key === null) {
      return undefined;
    }
    let wanted = true;
    const timer = setTimeout(async () => {
      const outcome = await post<T>(path, JSON.parse(key)).then(
        (data) => ({ data }),
        (error) => ({ problem: asProblem(error) }),
      );
      if (wanted) {
        setAnswer({ key, ...outcome });
      }
    }, delayMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, key, delayMs]);

  return answer.key === key ? answer : {};
}
