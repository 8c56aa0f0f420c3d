// The keys, which are the terminal's as far as a browser allows.

/** @import { Position as Point } from "../generated/messages" */
/** @import { Page } from "./page.js" */
import { byId, make } from "./dom.js";

/** @type {Record<string, Point>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
/** @type {Record<string, Point>} */
const LETTERS = {
  a: ARROWS.ArrowLeft,
  d: ARROWS.ArrowRight,
  w: ARROWS.ArrowUp,
  s: ARROWS.ArrowDown,
};

/**
 * @typedef {object} Binding
 * @property {string} label
 * @property {string[]} keys
 * @property {string} does
 * @property {(page: Page, pressed: { key: string, shiftKey: boolean }) => unknown} run
 * @property {boolean} [isForAll] Whether it also works where nothing can be drawn.
 * @property {boolean} [repeats] Whether it runs again while the key is held.
 */

/** @type {Binding[]} */
const BINDINGS = [
  {
    label: "Arrows",
    keys: Object.keys(ARROWS),
    does: "Colour; with Shift, move",
    repeats: true,
    run: (page, { key, shiftKey }) =>
      shiftKey ? move(page, ARROWS[key]) : page.dock.stepColor(ARROWS[key]),
  },
  {
    label: "WASD",
    keys: [..."wasdWASD"],
    does: "Move",
    repeats: true,
    run: (page, { key }) => move(page, LETTERS[key.toLowerCase()]),
  },
  {
    label: "Enter Enter",
    keys: ["Enter"],
    does: "Place",
    run: ({ templateTools, cursor }) =>
      templateTools.isOpen ? templateTools.close() : cursor.pressEnter(),
  },
  { label: "p", keys: ["p"], does: "Place when the lock ends", run: queue },
  { label: "Esc", keys: ["Escape"], does: "Let go, and cancel that", run: letGo },
  { label: "u", keys: ["u"], does: "Undo", run: ({ session }) => session.placer.undo() },
  {
    label: "e",
    keys: ["e"],
    does: "Take the pixel's colour",
    run: ({ cursor }) => cursor.takeColorOf(cursor.selected),
  },
  {
    label: "n, N",
    keys: ["n", "N"],
    does: "Template's next pixel; queue it",
    run: ({ cursor }, { key }) => cursor.goToWrongPixel() && key === "N" && cursor.place(),
  },
  { label: "i", keys: ["i"], does: "Make a template", run: (page) => page.openTemplateTools() },
  {
    label: "t",
    keys: ["t"],
    does: "Hide it",
    run: ({ session: { templates } }) => (templates.isHidden = !templates.isHidden),
  },
  {
    label: "+ −",
    keys: ["+", "=", "-"],
    does: "Zoom",
    isForAll: true,
    repeats: true,
    run: ({ toolbar }, { key }) => toolbar.zoom(key === "-" ? 1 / 2 : 2),
  },
  {
    label: "f",
    keys: ["f"],
    does: "Fit",
    isForAll: true,
    run: ({ view }) => (view.isFitted = true),
  },
  {
    label: "g",
    keys: ["g"],
    does: "Go to",
    isForAll: true,
    run: ({ navigation }) => navigation.ask(),
  },
  {
    label: "z",
    keys: ["z"],
    does: "History; there Space, arrows, [ ] and m",
    isForAll: true,
    run: ({ timeline }) => timeline.toggle(),
  },
  { label: "?", keys: ["?"], does: "This menu", isForAll: true, run: ({ menu }) => menu.open() },
];

/** @param {Page} page */
export function bindKeys(page) {
  byId("key-list").append(
    ...BINDINGS.flatMap(({ label, does }) => [make("dt", label), make("dd", does)]),
  );
  addEventListener("keydown", (event) => {
    if (!isForBrowser(event) && handleKey(page, event)) event.preventDefault();
    page.scheduleFrame();
  });
}

/**
 * Whoever has come to a button with Tab means Enter and Space for that button.
 * @param {KeyboardEvent} event
 */
function isForBrowser({ target, key, ctrlKey, metaKey, altKey, isComposing }) {
  const isSwatch = target instanceof Node && byId("palette").contains(target);
  const isForButton =
    target instanceof Element &&
    target.matches("button, summary") &&
    !isSwatch &&
    (key === "Enter" || key === " ");
  const isForField =
    target instanceof HTMLInputElement || document.querySelector("dialog[open]") !== null;
  return isForButton || isForField || key === "Tab" || ctrlKey || metaKey || altKey || isComposing;
}

/**
 * The key itself, or for a letter of another alphabet the Latin one in its place.
 * @param {KeyboardEvent} event
 */
function latinKey({ key, code, shiftKey }) {
  const isOtherLetter = /^(?!\p{Script=Latin})\p{Letter}$/u.test(key);
  if (!isOtherLetter || !code.startsWith("Key")) return key;
  return shiftKey ? code.slice(3) : code.slice(3).toLowerCase();
}

/**
 * Returns whether the key was one of the page's.
 * @param {Page} page
 * @param {KeyboardEvent} event
 */
function handleKey(page, event) {
  if (page.quiz.handleKey(event)) return true;
  const key = latinKey(event);
  if ([page.timeline, page.finale].some((it) => it.handleKey(key))) return true;
  const binding = BINDINGS.find(({ keys }) => keys.includes(key));
  if (!binding || !(page.canDraw || (binding.isForAll && page.showsCanvas))) return false;
  if (binding.repeats || !event.repeat) binding.run(page, { key, shiftKey: event.shiftKey });
  return true;
}

/**
 * @param {Page} page
 * @param {Point} step
 */
function move({ templateTools, cursor }, step) {
  if (templateTools.isMoving) templateTools.moveBy(step);
  else cursor.move(step);
}

/** @param {Page} page */
function queue({ cursor }) {
  cursor.move({ x: 0, y: 0 });
  cursor.place();
}

/** @param {Page} page */
function letGo({ session, cursor, templateTools, people }) {
  people.makeWay();
  if (templateTools.isOpen) return templateTools.close();
  session.placer.cancel();
  cursor.select(null);
}
