// Taps, drags, pinches and the wheel on the canvas.

/** @import { Position as Point } from "../generated/messages" */
/** @import { View } from "./view.js" */
import { clamp, distance } from "../session/geometry.js";
import { COMFORTABLE_SCALE, SMALLEST_TARGET } from "./view.js";

/** A finger that picks a smaller pixel than this also comes closer, to show what it has hit. */
export const FINGER_TARGET = 14;
/** A press that moves less than this is a tap. */
const SLOP_PX = 8;

/**
 * @typedef {object} GestureHandlers
 * @property {(pixel: Point) => void} onTap
 * @property {(pixel: Point) => void} onRightClick
 * @property {(pixel: Point | null) => void} onHover
 * @property {(event: Event) => boolean} wasMeant Whether a tap was meant for the canvas.
 * @property {() => boolean} zoomsOnTap
 * @property {() => void} onChange
 */

export class Gestures {
  /** @type {Map<number, Point>} */
  #fingers = new Map();
  #isTap = false;
  #element;
  #view;
  #handlers;

  /**
   * @param {HTMLElement} element
   * @param {View} view
   * @param {GestureHandlers} handlers
   */
  constructor(element, view, handlers) {
    this.#element = element;
    this.#view = view;
    this.#handlers = handlers;
    element.addEventListener("pointerdown", (event) => this.#handleDown(event));
    element.addEventListener("pointermove", (event) => this.#handleMove(event));
    element.addEventListener("pointerup", (event) => this.#handleUp(event));
    element.addEventListener("pointercancel", (event) => this.#fingers.delete(event.pointerId));
    element.addEventListener("pointerleave", () => handlers.onHover(null));
    element.addEventListener("wheel", (event) => this.#handleWheel(event), { passive: false });
    element.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** @param {PointerEvent} event */
  #handleDown(event) {
    if (event.button === 2) this.#handlers.onRightClick(this.#pixelAt(event));
    if (event.button !== 0) return;
    this.#element.setPointerCapture(event.pointerId);
    this.#isTap = this.#fingers.size === 0;
    this.#fingers.set(event.pointerId, this.#locate(event));
  }

  /**
   * One finger pans. With two, each one's move also zooms around the other.
   * @param {PointerEvent} event
   */
  #handleMove(event) {
    const [from, to] = [this.#fingers.get(event.pointerId), this.#locate(event)];
    if (event.pointerType === "mouse") {
      this.#handlers.onHover(from ? null : this.#pixelAt(event));
      this.#handlers.onChange();
    }
    if (!from || (this.#isTap && distance(from, to) < SLOP_PX)) return;
    const other = [...this.#fingers.values()].find((finger) => finger !== from);
    if (other) {
      const between = { x: (from.x + other.x) / 2, y: (from.y + other.y) / 2 };
      this.#view.zoom(distance(to, other) / Math.max(1, distance(from, other)), between);
    }
    const count = this.#fingers.size;
    this.#view.pan({ x: (to.x - from.x) / count, y: (to.y - from.y) / count });
    this.#isTap = false;
    this.#fingers.set(event.pointerId, to);
    this.#handlers.onChange();
  }

  /** @param {PointerEvent} event */
  #handleUp(event) {
    if (!this.#fingers.delete(event.pointerId) || !this.#isTap) return;
    if (!this.#handlers.wasMeant(event)) return;
    const [{ scale }, zooms] = [this.#view, this.#handlers.zoomsOnTap()];
    if (scale >= SMALLEST_TARGET || !zooms) this.#handlers.onTap(this.#pixelAt(event));
    if (zooms && scale < (event.pointerType === "touch" ? FINGER_TARGET : SMALLEST_TARGET))
      this.#view.zoom(Math.min(8, COMFORTABLE_SCALE / scale), this.#locate(event));
    this.#handlers.onChange();
  }

  /** @param {WheelEvent} event */
  #handleWheel(event) {
    event.preventDefault();
    const isFine = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL && !event.ctrlKey;
    this.#view.zoom(2 ** clamp(-event.deltaY / (isFine ? 300 : 30), -1, 1), this.#locate(event));
    this.#handlers.onChange();
  }

  /** @param {MouseEvent} event */
  #locate({ clientX, clientY }) {
    const { left, top } = this.#element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** @param {MouseEvent} event */
  #pixelAt(event) {
    const { x, y } = this.#view.toCanvas(this.#locate(event));
    return { x: Math.floor(x), y: Math.floor(y) };
  }
}
