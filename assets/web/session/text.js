// Putting things into words.

/** @import { Position as Point } from "../generated/messages" */

/**
 * A template's tag, which keeps each value apart from the words around it.
 * @param {TemplateStringsArray} words
 * @param {(string | number)[]} values
 */
export function phrase(words, ...values) {
  return words.flatMap((word, index) => (index ? [String(values[index - 1]), word] : [word]));
}

/** @param {Point} point */
export function coordinates({ x, y }) {
  return `${x},${y}`;
}

/**
 * Time left, rounded up so that it never reads 0 while there is some.
 * @param {number} ms
 */
export function countdown(ms) {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  return `${Math.floor(seconds / 3600)}h ${Math.floor(seconds / 60) % 60}m`;
}

/** @param {number} ms */
export function ago(ms) {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes}m ago`;
  const hours = Math.floor(minutes / 60);
  return hours < 24 ? `${hours}h ago` : `${Math.floor(hours / 24)}d ago`;
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number[]} bytes */
export function hex(bytes) {
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
