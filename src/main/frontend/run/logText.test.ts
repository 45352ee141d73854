import { expect, test } from "vitest";
import { append, LINES_PER_BLOCK, NO_LOG, passages } from "./logText";

test("a line that arrives in two pieces stays one line", () => {
  const head = `${"line\n".repeat(2 * LINES_PER_BLOCK - 1)}hal`;
  const first = append(NO_LOG, { text: head, start: 0 });
  const second = append(first, { text: "f\nnext\n", start: head.length });
  expect(second.blocks[0]).toBe(first.blocks[0]);
  expect(second.blocks[1]?.text).toMatch(/\nhalf\n$/);
  expect(second.blocks[2]).toEqual({ number: 2, text: "next\n" });
  expect(second.cut).toBe(false);
});

test("a log is cut if it was joined late, or has grown too long to keep", () => {
  expect(append(NO_LOG, { text: "end\n", start: 99 }).cut).toBe(true);
  const long = append(NO_LOG, { text: `${`${"x".repeat(999)}\n`.repeat(5000)}end`, start: 0 });
  expect(long.cut).toBe(true);
  expect(long.blocks.at(0)?.number).toBeGreaterThan(0);
  expect(long.blocks.at(-1)?.text).toBe("end");
});

test("errors and warnings stand out, and dbt's totals do not", () => {
  const text = "1 of 3 OK\n2 of 3 FAIL 4 unique_id\n3 of 3 WARN 1 fresh\nDone. PASS=1 WARN=1 ERROR=1\n";
  expect(passages(text).map((passage) => passage.level)).toEqual([null, "error", "warning", null]);
});

test("colour codes are not shown, and hide no error", () => {
  expect(passages("\u001b[0m1 of 2 [\u001b[31mERROR\u001b[0m in 5s]\n[1m stays\n")).toEqual([
    { text: "1 of 2 [ERROR in 5s]\n", level: "error" },
    { text: "[1m stays\n", level: null },
  ]);
});
