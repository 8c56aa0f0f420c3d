// Small helpers. Text reaches the page only as text, so nobody's name is ever markup.

/** @import { Swatch } from "../generated/messages" */
/** @import { Phrase, TextKey } from "../session/types" */
import { plain, t } from "../session/text.js";

const SMALLEST_FONT_PX = 12;

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(string | Node)[]} children
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * A name that runs right to left must not take the words around it along.
 * @param {Phrase} text
 * @returns {(string | Node)[]}
 */
export function nodes(text) {
  if (typeof text === "string") return [text];
  return text.flatMap((part, index) => (index % 2 ? make("bdi", ...nodes(part)) : nodes(part)));
}

/**
 * Sets an element's text. Text that has not changed is left alone, or a screen reader would repeat it.
 * @param {string} id
 * @param {Phrase} text
 */
export function say(id, text) {
  const element = byId(id);
  if (element.textContent === plain(text)) return;
  // The span keeps the parts in one line where the element is a grid. With no text it has to be `:empty`.
  element.replaceChildren(...(plain(text) ? [make("span", ...nodes(text))] : []));
}

/**
 * Names an element that has no text. A button also shows the name to a mouse.
 * @param {Element} element
 * @param {Phrase} name
 */
export function label(element, name) {
  const attribute = element.matches("img") ? "alt" : "aria-label";
  if (element.getAttribute(attribute) === plain(name)) return;
  element.setAttribute(attribute, plain(name));
  if (element.matches("button")) element.setAttribute("title", plain(name));
}

/**
 * @param {string} id That of a `<use>`.
 * @param {string} name An icon's in icons.svg.
 */
export function showIcon(id, name) {
  const old = byId(id).getAttribute("href") ?? "";
  if (!old.endsWith(`#${name}`)) byId(id).setAttribute("href", old.replace(/#.*/, `#${name}`));
}

/** Gives each element the text that its `data-text` or `data-label` names. */
export function translate() {
  const textOf = (/** @type {Element} */ element, /** @type {string} */ attribute) =>
    plain(t(/** @type {TextKey} */ (element.getAttribute(attribute))));
  for (const it of document.querySelectorAll("[data-text]"))
    it.textContent = textOf(it, "data-text");
  for (const it of document.querySelectorAll("[data-label]")) label(it, textOf(it, "data-label"));
}

/**
 * @param {string} id
 * @param {unknown} isEnabled
 */
export function enable(id, isEnabled) {
  byId(id).toggleAttribute("disabled", !isEnabled);
}

/** @type {WeakMap<Element, string>} */
const fitted = new WeakMap();

/**
 * Makes text smaller until it fits its box. What does not fit even then is left to scroll.
 * @param {HTMLElement} element
 */
export function fitText(element) {
  const key = `${element.offsetWidth} ${element.offsetHeight} ${element.textContent}`;
  if (fitted.get(element) === key) return;
  fitted.set(element, key);
  element.style.fontSize = "";
  const overflows = () =>
    element.scrollHeight > element.clientHeight + 1 ||
    element.scrollWidth > element.clientWidth + 1;
  let size = parseFloat(getComputedStyle(element).fontSize);
  while (size > SMALLEST_FONT_PX && overflows()) {
    size = Math.max(SMALLEST_FONT_PX, size * 0.92);
    element.style.fontSize = `${size}px`;
  }
  element.classList.toggle("scrolls", overflows());
  // Keys can scroll only what can have the focus.
  if (overflows()) element.tabIndex = 0;
  else element.removeAttribute("tabindex");
}

/** @param {Swatch} swatch */
export function css({ rgb }) {
  return `rgb(${rgb.join(" ")})`;
}
