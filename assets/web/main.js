// Puts the page together. With ?watch it makes no player, and suits a projector.

import { Dock } from "./dock.js";
import { byId } from "./dom.js";
import { Notices } from "./notices.js";
import { paint } from "./paint.js";
import { Quiz } from "./quiz.js";
import { Session } from "./session.js";
import { View } from "./view.js";

const TICK_MS = 200;

const screen = /** @type {HTMLCanvasElement} */ (byId("view"));
const session = new Session(new URLSearchParams(location.search).has("watch"), scheduleFrame);
const view = new View(screen, (pixel) => session.identity && dock.select(pixel), scheduleFrame);
const dock = new Dock(session, view);
const notices = new Notices(session);
const quiz = new Quiz(session);
let isScheduled = false;

function scheduleFrame() {
  if (isScheduled) return;
  isScheduled = true;
  requestAnimationFrame(() => {
    isScheduled = false;
    notices.render();
    quiz.render();
    dock.render();
    if (session.canvas) view.follow(session.canvas);
    paint(screen, view, session, dock);
  });
}

/** What the server was last told of each kind. @type {Map<string, { text: string, at: number }>} */
const lastSent = new Map();

/**
 * Sends a message if it is new, or has not been sent for `repeatMs`.
 * @param {string} kind
 * @param {object | string} message
 * @param {number} repeatMs
 */
function sendIfDue(kind, message, repeatMs) {
  const [text, last] = [JSON.stringify(message), lastSent.get(kind)];
  if (last?.text === text && Date.now() - last.at < repeatMs) return;
  lastSent.set(kind, { text, at: Date.now() });
  session.link.send(message);
}

/** Questions go out at this pace, however fast fingers move. */
function tick() {
  scheduleFrame();
  if (!session.isUp || !session.canvas) return lastSent.clear();
  const [{ selected, intent }, known] = [dock, session.inspected?.pixel];
  sendIfDue("look", { Look: [view.area] }, Infinity);
  sendIfDue("intent", { Intend: intent }, intent ? 5000 : Infinity);
  if (selected && (selected.x !== known?.x || selected.y !== known.y))
    sendIfDue("author", { Inspect: selected }, 500);
  if (notices.hasSide) sendIfDue("activity", "AskActivity", 1000);
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const { target, key } = event;
  // Whoever has come to a button with Tab means Enter and Space for that button.
  const isForButton = target instanceof HTMLButtonElement && (key === "Enter" || key === " ");
  if (
    target instanceof HTMLInputElement ||
    isForButton ||
    key === "Tab" ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  )
    return;
  if (quiz.handleKey(event) || (!byId("dock").hidden && dock.handleKey(event)))
    event.preventDefault();
  else if ("+=-".includes(key)) zoom(key === "-" ? 1 / 2 : 2);
  scheduleFrame();
}

/** @param {number} factor */
function zoom(factor) {
  view.zoom(
    factor,
    dock.selected
      ? view.toScreen({ x: dock.selected.x + 0.5, y: dock.selected.y + 0.5 })
      : undefined,
  );
}

byId("zoom-in").onclick = () => zoom(2);
byId("zoom-out").onclick = () => zoom(1 / 2);
byId("fit").onclick = () => (view.isFitted = true);
addEventListener("keydown", handleKey);
addEventListener("click", scheduleFrame);
// A button that is clicked does not take the focus, so Enter goes on placing.
addEventListener("mousedown", (event) => {
  if (event.target instanceof Element && event.target.closest("button")) event.preventDefault();
});
setInterval(tick, TICK_MS);
