// A click lands on whatever is under the finger when it lifts. This drops the clicks that were meant
// for something else: on a control that has appeared or changed since the finger came down, or since
// the first tap of a double tap did.

/** @import { Position as Point } from "../generated/messages" */
import { distance } from "../session/geometry.js";

export const REACTION_MS = 250;
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 40;

/** The latest press, or run of quick presses at one spot. */
export class Press {
  startedAt = -Infinity;
  #liftedAt = -Infinity;
  #point = { x: 0, y: 0 };

  get isDown() {
    return this.#liftedAt === Infinity;
  }

  /**
   * @param {Point} point
   * @param {number} now
   */
  handleDown(point, now) {
    const isRepeat =
      now - this.#liftedAt < DOUBLE_TAP_MS && distance(point, this.#point) < DOUBLE_TAP_PX;
    if (!isRepeat) this.startedAt = now;
    this.#point = point;
    this.#liftedAt = Infinity;
  }

  /** @param {number} now */
  handleUp(now) {
    this.#liftedAt = now;
  }

  /**
   * Whether a click that comes now was meant for a control. A screen reader's click has no press.
   * @param {number} changedAt When the control got its meaning.
   * @param {number} now
   */
  wasMeantFor(changedAt, now) {
    return changedAt < this.startedAt || now - this.#liftedAt >= DOUBLE_TAP_MS;
  }
}

/** @type {WeakMap<EventTarget, { meaning: unknown, changedAt: number }>} */
const meanings = new WeakMap();

/**
 * Says what a tap on an element, or on anything in it, does from now on.
 * @param {Element} element
 * @param {unknown} meaning
 * @param {number} [delayMs] For what comes unasked: the time in which a finger cannot be stopped.
 */
export function setMeaning(element, meaning, delayMs = 0) {
  if (meanings.get(element)?.meaning !== meaning)
    meanings.set(element, { meaning, changedAt: performance.now() + delayMs });
}

/** Says that other controls are now where some were, as when a dialog opens or closes. */
export function markRearranged() {
  setMeaning(document.body, Symbol());
}

/**
 * @param {Event} event A click, or the lifting of a finger.
 * @param {Press} press
 */
export function wasMeant(event, press) {
  const changes = event.composedPath().map((target) => meanings.get(target)?.changedAt ?? 0);
  return press.wasMeantFor(Math.max(...changes), performance.now());
}

/** Starts dropping clicks, and returns the press that it follows. */
export function guardTaps() {
  const press = new Press();
  /** @param {MouseEvent} event */
  const dropIfUnmeant = (event) => {
    const isByKey = event.detail === 0;
    if (isByKey || wasMeant(event, press)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("pointerdown", (event) => press.handleDown(event, performance.now()), true);
  for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, () => press.handleUp(performance.now()), true);
  addEventListener("click", dropIfUnmeant, true);
  return press;
}
