// Small helpers. Text reaches the page only as textContent, so nobody's name is ever markup.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Sets an element's text, and hides it while there is none.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
  element.hidden = text === "";
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} text
 */
export function make(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/**
 * A row of a ranking.
 * @param {number} place
 * @param {string} name
 * @param {number} score
 */
export function rankRow(place, name, score) {
  const row = make("li", "");
  row.dataset.place = String(place);
  row.append(make("small", String(place)), make("span", name), make("strong", String(score)));
  return row;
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

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
