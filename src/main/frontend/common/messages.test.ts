import { expect, test } from "vitest";
import { MESSAGES } from "../testing/fixtures";
import { plural, t } from "./messages";

const SOURCE = Object.values(
  import.meta.glob<string>(["../**/*.{ts,tsx}", "!../**/*.test.ts"], { query: "?raw", import: "default", eager: true }),
).join("\n");

/** The keys that the pages ask for. A part that is computed stands for any one word. */
const ASKED = [...SOURCE.matchAll(/\b(?:t|plural)\(["`]([^"`]+)["`]|["`](unit\.\w+)"/g)].map(
  ([, key, unit]) =>
    new RegExp(`^${(key ?? unit)?.replace(/\$\{.*?\}/g, "[\\w-]+").replaceAll(".", "\\.")}(\\.one|\\.other)?$`),
);

test("every key that the pages ask for has a text", () => {
  expect(ASKED.filter((asked) => !Object.keys(MESSAGES).some((key) => asked.test(key)))).toEqual([]);
});

test("every text is used", () => {
  expect(Object.keys(MESSAGES).filter((key) => !ASKED.some((asked) => asked.test(key)))).toEqual([]);
});

test("a value is never read as a pattern", () => {
  expect(t("run.name", "$& {1}", 7)).toBe("$& {1} · run #7");
});

test("a count chooses its form, or the general one if there is no other", () => {
  expect([plural("runs.count", 1), plural("runs.count", 1000), plural("count.ok", 1)]).toEqual([
    "1 run",
    "1,000 runs",
    "1 ok",
  ]);
});
