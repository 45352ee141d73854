import { UNKNOWN } from "./format";

export function Commit({ commit }: { commit: string | null }) {
  return commit === null ? UNKNOWN : <code data-tip={commit}>{commit.slice(0, 7)}</code>;
}
