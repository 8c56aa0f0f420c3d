// The page's texts: each language has all of them, and the page uses each.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import test from "node:test";
import { SCHEMA } from "../../assets/web/generated/schema.js";
import {
  ago,
  countdown,
  explain,
  LANGUAGES,
  plain,
  setLanguage,
  t,
} from "../../assets/web/session/text.js";
import english from "../../assets/web/text/en.js";

const ASSETS = resolve(import.meta.dirname, "../../assets");
const GROUPS = [...new Set(Object.keys(english).map((key) => key.split(".")[0]))];

function read(folder, pattern) {
  const names = readdirSync(join(ASSETS, folder), { recursive: true }).filter((it) =>
    pattern.test(it),
  );
  return names.map((name) => readFileSync(join(ASSETS, folder, name), "utf8")).join("");
}

const found = (text, pattern) => Array.from(text.matchAll(pattern), ([, first]) => first);
const sorted = (values) => [...new Set(values)].sort();

test("English has the texts that the page, the refusals and the palettes need, and no others", () => {
  const source = read("web", /^(?!text).*\.(js|html)$/);
  const needed = [
    ...found(source, new RegExp(`"((?:${GROUPS.join("|")})\\.(?!js")\\w+)"`, "g")),
    ...found(source, /data-(?:text|label)="([^"]*)"/g),
    ...SCHEMA.Cause.variants.map(([name]) => `refusal.${name}`),
    ...found(read("palettes", /\.gpl$/), /^(?:\s*\d+){3}\s+([a-z ]+)$/gm).map(
      (name) => `color.${name}`,
    ),
  ];
  assert.deepEqual(sorted(Object.keys(english)), sorted(needed));
});

test("each language has each text, with no field that English lacks", async () => {
  assert.deepEqual(
    readdirSync(join(ASSETS, "web/text")),
    sorted(Object.keys(LANGUAGES).map((it) => `${it}.js`)),
  );
  const fields = (text) => sorted(found(JSON.stringify(text), /\{(\w+)\}/g));
  for (const code of Object.keys(LANGUAGES)) {
    const { default: texts } = await import(`../../assets/web/text/${code}.js`);
    assert.deepEqual(Object.keys(texts), Object.keys(english), code);
    // What the host is doing comes in English alone.
    for (const [key, text] of Object.entries(texts))
      assert.deepEqual(
        fields(text),
        fields(english[key]).filter((it) => code === "en" || it !== "doing"),
        `${code} ${key}`,
      );
  }
});

test("plurals, numbers, times and refusals follow the language", async () => {
  const say = async (locales) => {
    await setLanguage(locales);
    const members = [0, 1, 12_000].map((count) => t("team.members", { count }));
    const refusals = [
      { cause: { Protected: { x: 1200, y: 3 } } },
      { cause: "Unknown", message: "new" },
    ];
    return [...members, ...refusals.map(explain)].map(plain);
  };
  assert.deepEqual(await say(["ja", "de-DE"]), [
    "0 Mitglieder",
    "1 Mitglied",
    "12.000 Mitglieder",
    "1200,3 ist von der Spielleitung geschützt",
    "New",
  ]);
  assert.equal((await say(["fr"]))[0], "0 membre");
  assert.equal((await say(["ja"]))[2], "12,000 members");
  assert.deepEqual(
    [countdown(61_001), countdown(7_260_000), ago(300_000)],
    ["1m 2s", "2h 1m", "5m ago"],
  );
});
