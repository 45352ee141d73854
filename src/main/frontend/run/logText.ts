import type { LogPiece } from "./model";

export const LINES_PER_BLOCK = 200;
/** In characters. A log that is followed for hours must not fill the browser. */
const MAX_KEPT = 4_000_000;

/** The browser lays out only the blocks that are in view. */
export interface Block {
  number: number;
  text: string;
}

export interface LogText {
  blocks: Block[];
  /** Whether the head of the log is missing. */
  cut: boolean;
}

export const NO_LOG: LogText = { blocks: [], cut: false };

/** Adds a piece to a log. Every block but the last stays the same object, and ends with a line. */
export function append(log: LogText, piece: Pick<LogPiece, "text" | "start">): LogText {
  if (piece.text === "") {
    return log;
  }
  const last = log.blocks.at(-1);
  const lines = ((last?.text ?? "") + piece.text).split(/(?<=\n)/);
  const blocks = log.blocks.slice(0, -1);
  for (let line = 0, number = last?.number ?? 0; line < lines.length; line += LINES_PER_BLOCK, number++) {
    blocks.push({ number, text: lines.slice(line, line + LINES_PER_BLOCK).join("") });
  }
  let kept = blocks.reduce((sum, block) => sum + block.text.length, 0);
  let cut = log.cut || (last === undefined && piece.start > 0);
  while (kept > MAX_KEPT && blocks.length > 1) {
    kept -= blocks.shift()?.text.length ?? 0;
    cut = true;
  }
  return { blocks, cut };
}

export interface Passage {
  text: string;
  level: "error" | "warning" | null;
  marked?: true;
}

/** A dbt that a shell step ran writes a terminal's colour codes. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: each code starts with Escape
const COLOUR = /\u001b\[[\d;]*m/g;

/** dbt's closing line counts `ERROR=0` and `WARN=0`, which are no trouble. */
const ERROR = /\b(ERROR|FAIL)\b(?!=)|\b(Compilation|Database|Parsing|Runtime) Error\b|\bFailure in\b/;
const WARNING = /\bWARN(ING)?\b(?!=)|\bWarning in\b/;

/** Cuts text into runs of lines that report an error, a warning or neither. The marked line stands alone. */
export function passages(text: string, mark?: number): Passage[] {
  const found: Passage[] = [];
  const lines = text.replace(COLOUR, "").split(/(?<=\n)/);
  for (const [number, line] of lines.entries()) {
    const warning = WARNING.test(line) ? "warning" : null;
    const level = ERROR.test(line) ? "error" : warning;
    const last = found.at(-1);
    if (number === mark) {
      found.push({ text: line, level, marked: true });
    } else if (last?.level === level && !last.marked) {
      last.text += line;
    } else {
      found.push({ text: line, level });
    }
  }
  return found;
}
