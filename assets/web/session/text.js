// Putting things into words, in the player's language.

/** @import { Position as Point, Refusal, Swatch } from "../generated/messages" */
/** @import { Phrase, TextKey, Texts } from "./types" */

/** Each has a file in text/. */
export const LANGUAGES = {
  en: "English",
  de: "Deutsch",
  es: "Español",
  fr: "Français",
  pt: "Português",
};
const [MINUTE_MS, HOUR_MS, DAY_MS] = [60_000, 3_600_000, 86_400_000];

/** Nothing can be said until `setLanguage` has loaded one. @type {ReturnType<typeof languageOf>} */
let language;

/**
 * @param {string} locale
 * @param {Texts} texts
 */
function languageOf(locale, texts) {
  const inUnit = (/** @type {string} */ unit) =>
    new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay: "narrow" });
  return {
    locale,
    texts,
    plurals: new Intl.PluralRules(locale),
    numbers: new Intl.NumberFormat(locale),
    shares: new Intl.NumberFormat(locale, { style: "percent" }),
    ages: new Intl.RelativeTimeFormat(locale, { style: "narrow" }),
    units: ["hour", "minute", "second"].map(inUnit),
  };
}

/**
 * Takes the first of these locales that the page has the language of, or else English.
 * @param {readonly string[]} locales
 */
export async function setLanguage(locales) {
  const locale = locales.find((it) => Object.hasOwn(LANGUAGES, it.split("-")[0])) ?? "en";
  language = languageOf(locale, (await import(`../text/${locale.split("-")[0]}.js`)).default);
}

export function currentLocale() {
  return language.locale;
}

/**
 * A text with its fields filled in. The field `count` also picks the plural form.
 * @param {TextKey} key
 * @param {Record<string, Phrase | number>} [fields]
 * @returns {Phrase}
 */
export function t(key, fields = {}) {
  const forms = language.texts[key];
  const category = language.plurals.select(Number(fields.count));
  const parts = (typeof forms === "string" ? forms : (forms[category] ?? forms.other)).split(
    /\{(\w+)\}/,
  );
  return parts.map((part, index) => {
    const value = index % 2 ? fields[part] : part;
    return typeof value === "number" ? grouped(value) : value;
  });
}

/**
 * @param {Phrase} text
 * @returns {string}
 */
export function plain(text) {
  return typeof text === "string" ? text : text.map(plain).join("");
}

/**
 * The parts that are there, with dots between them.
 * @param {(Phrase | false | 0 | null | undefined)[]} parts
 * @returns {Phrase}
 */
export function dotted(...parts) {
  return parts.flatMap((part) => (part ? [part] : [])).flatMap((it, at) => [at ? " · " : "", it]);
}

/**
 * A refusal that has no cause is one that only the server's English explains.
 * @param {Refusal} refusal
 */
export function explain({ cause, message }) {
  /** @type {[string, Record<string, string | number>]} */
  const [name, fields] =
    typeof cause === "string" ? [cause, {}] : (Object.entries(cause ?? {})[0] ?? ["", {}]);
  const key = `refusal.${name}`;
  if (!isKey(key)) return capitalized(message);
  // A coordinate has no separator for its thousands.
  const words = Object.entries(fields).map(([field, value]) => [field, String(value)]);
  return t(key, { ...Object.fromEntries(words), time: countdown(Number(fields.left_ms ?? 0)) });
}

/**
 * A colour that no built-in palette has keeps the host's name for it.
 * @param {Swatch} swatch
 */
export function colorName({ name }) {
  const key = `color.${name}`;
  return isKey(key) ? plain(t(key)) : name;
}

/**
 * @param {string} key
 * @returns {key is TextKey}
 */
function isKey(key) {
  return Object.hasOwn(language.texts, key);
}

/** @param {Point} point */
export function coordinates({ x, y }) {
  return `${x},${y}`;
}

/**
 * Time left in its two largest units, rounded up so that it never reads 0 while there is some.
 * @param {number} ms
 */
export function countdown(ms) {
  const amounts = hoursMinutesSeconds(ms);
  const first = amounts[0] ? 0 : amounts[1] ? 1 : 2;
  const words = language.units.map((unit, index) => unit.format(amounts[index]));
  return words.slice(first, first + 2).join(" ");
}

/**
 * Likewise as a clock shows it: 0:05, or 1:00:05.
 * @param {number} ms
 */
export function clock(ms) {
  const amounts = hoursMinutesSeconds(ms);
  const shown = amounts[0] ? amounts : amounts.slice(1);
  return shown.map((amount, index) => String(amount).padStart(index ? 2 : 1, "0")).join(":");
}

/** @param {number} ms */
function hoursMinutesSeconds(ms) {
  const seconds = Math.ceil(ms / 1000);
  return [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
}

/** @param {number} ms */
export function ago(ms) {
  if (ms < MINUTE_MS) return plain(t("page.justNow"));
  if (ms < HOUR_MS) return language.ages.format(-Math.floor(ms / MINUTE_MS), "minute");
  if (ms < DAY_MS) return language.ages.format(-Math.floor(ms / HOUR_MS), "hour");
  return language.ages.format(-Math.floor(ms / DAY_MS), "day");
}

/** @param {number} number */
export function grouped(number) {
  return language.numbers.format(number);
}

/** @param {number} percent */
export function percentage(percent) {
  return language.shares.format(Math.floor(percent) / 100);
}

/** @param {string} text */
function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number[]} bytes */
export function hex(bytes) {
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
