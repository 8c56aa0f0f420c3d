// The keys, which are the terminal's as far as a browser allows.

/** @import { Position as Point } from "../generated/messages" */
/** @import { Page } from "./page.js" */
/** @import { TextKey } from "../session/types" */
import { byId, make, translate } from "./dom.js";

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
 * @property {TextKey} [label] What the keys are called, if that is a word.
 * @property {string} [cap] What is printed on them, if that is not the first key itself.
 * @property {string[]} keys
 * @property {TextKey} does
 * @property {(page: Page, pressed: { key: string, shiftKey: boolean }) => unknown} run
 * @property {boolean} [isForAll] Whether it also works where nothing can be drawn.
 * @property {boolean} [repeats] Whether it runs again while the key is held.
 */

/** @type {Binding[]} */
const BINDINGS = [
  {
    label: "key.arrows",
    keys: Object.keys(ARROWS),
    does: "key.colorOrMove",
    repeats: true,
    run: (page, { key, shiftKey }) =>
      shiftKey ? move(page, ARROWS[key]) : page.sheet.stepColor(ARROWS[key]),
  },
  {
    cap: "WASD",
    keys: [..."wasdWASD"],
    does: "key.move",
    repeats: true,
    run: (page, { key }) => move(page, LETTERS[key.toLowerCase()]),
  },
  {
    label: "key.enter",
    keys: ["Enter"],
    does: "key.place",
    run: ({ templateTools, cursor }) =>
      templateTools.isOpen ? templateTools.close() : cursor.pressEnter(),
  },
  { keys: ["p"], does: "key.queue", run: queue },
  { keys: ["o"], does: "key.brush", run: ({ brush }) => brush.nextTool() },
  { label: "key.space", keys: [" "], does: "key.stroke", run: stroke },
  { cap: "Esc", keys: ["Escape"], does: "key.letGo", run: letGo },
  { keys: ["u"], does: "key.undo", run: ({ session }) => session.queue.takeBack() },
  {
    cap: "⌫",
    keys: ["Backspace"],
    does: "key.unqueue",
    run: ({ session, cursor }) => session.queue.cancelOne(cursor.selected),
  },
  {
    keys: ["e"],
    does: "key.takeColor",
    run: ({ cursor }) => cursor.takeColorOf(cursor.selected),
  },
  {
    cap: "n, N",
    keys: ["n", "N"],
    does: "key.next",
    run: (page, { key }) => page.goToWrongPixel() && key === "N" && page.cursor.place(),
  },
  { keys: ["i"], does: "key.template", run: (page) => page.openTemplateTools() },
  {
    keys: ["t"],
    does: "key.hide",
    run: ({ session: { templates } }) => (templates.isHidden = !templates.isHidden),
  },
  {
    cap: "+ −",
    keys: ["+", "=", "-"],
    does: "key.zoom",
    isForAll: true,
    repeats: true,
    run: ({ toolbar }, { key }) => toolbar.zoom(key === "-" ? 1 / 2 : 2),
  },
  {
    keys: ["f"],
    does: "key.fit",
    isForAll: true,
    run: ({ view }) => (view.isFitted = true),
  },
  {
    keys: ["g"],
    does: "key.goTo",
    isForAll: true,
    run: ({ navigation }) => navigation.ask(),
  },
  {
    keys: ["z"],
    does: "key.past",
    isForAll: true,
    run: ({ timeline }) => timeline.toggle(),
  },
  { keys: ["?"], does: "key.menu", isForAll: true, run: ({ menu }) => menu.open() },
];

/** @param {Page} page */
export function bindKeys(page) {
  for (const { label, cap, keys, does } of BINDINGS) {
    const [term, meaning] = [make("dt", cap ?? keys[0]), make("dd")];
    if (label) term.dataset.text = label;
    meaning.dataset.text = does;
    byId("key-list").append(term, meaning);
  }
  translate();
  // After a drag on a slider, the arrow keys are the page's again.
  addEventListener("pointerup", ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "range") target.blur();
  });
  addEventListener("keydown", (event) => {
    if (!isForBrowser(event) && handleKey(page, event)) event.preventDefault();
    page.scheduleFrame();
  });
}

/**
 * Whoever has come to a button with Tab means Enter and Space for that button.
 * @param {KeyboardEvent} event
 */
function isForBrowser(event) {
  const { target, key, ctrlKey, metaKey, altKey, isComposing } = event;
  const isSwatch = target instanceof Node && byId("palette").contains(target);
  const isForButton =
    target instanceof Element &&
    target.matches("button, summary") &&
    !isSwatch &&
    (key === "Enter" || key === " ");
  const isForSlider = /^(Arrow|Home|End|Page)/.test(key);
  const isForField =
    (target instanceof HTMLInputElement && (target.type !== "range" || isForSlider)) ||
    document.querySelector("dialog[open]") !== null;
  const isShortcut = altKey || ((ctrlKey || metaKey) && !isUndo(event));
  return isForButton || isForField || key === "Tab" || isShortcut || isComposing;
}

/** @param {KeyboardEvent} event */
function isUndo(event) {
  return (event.ctrlKey || event.metaKey) && !event.shiftKey && latinKey(event) === "z";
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
  const key = isUndo(event) ? "u" : latinKey(event);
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
function move({ templateTools, cursor, brush }, step) {
  if (templateTools.isMoving) return templateTools.moveBy(step);
  cursor.move(step);
  if (cursor.selected) brush.moveTo(cursor.selected);
}

/** @param {Page} page */
function stroke({ cursor, brush }) {
  if (brush.tool) cursor.move({ x: 0, y: 0 });
  if (cursor.selected) brush.press(cursor.selected);
}

/** @param {Page} page */
function queue({ cursor }) {
  cursor.move({ x: 0, y: 0 });
  cursor.place();
}

/** @param {Page} page */
function letGo({ session, cursor, templateTools, people, brush }) {
  if (people.isCovering) people.makeWay();
  else if (templateTools.isOpen) templateTools.close();
  else if (brush.tool) brush.backOut();
  else if (cursor.selected) cursor.select(null);
  else session.queue.cancelAll();
}
