// Taps, drags, pinches and the wheel on the canvas.

/** @import { Position as Point } from "../generated/messages" */
/** @import { Stage } from "./stage.js" */
/** @import { View } from "./view.js" */
import { clamp, distance } from "../session/geometry.js";
import { COMFORTABLE_SCALE, SMALLEST_TARGET } from "./view.js";

/** A finger that picks a smaller pixel than this also comes closer, to show what it has hit. */
export const FINGER_TARGET = 14;
/** A press that moves less than this is a tap. */
const SLOP_PX = 8;
/** A glide has the speed that the finger had in this time before it lifted. */
const FLICK_MS = 100;

/**
 * What a finger holds in place of the canvas.
 * @typedef {object} Drag
 * @property {(pixel: Point) => void} moveTo
 * @property {(isWhole: boolean) => void} end It is not whole if a second finger or the browser has ended it.
 * @property {(factor: number) => void} [pinch] Without this, a second finger ends it.
 */

/**
 * @typedef {object} GestureHandlers
 * @property {(pixel: Point) => Drag | null} grab
 * @property {(pixel: Point) => void} onTap
 * @property {(pixel: Point) => void} onRightClick
 * @property {(pixel: Point | null) => void} onHover
 * @property {(event: Event) => boolean} wasMeant Whether a tap was meant for the canvas.
 * @property {() => boolean} zoomsOnTap
 */

export class Gestures {
  /** @type {Map<number, Point>} */
  #fingers = new Map();
  /** Where a single finger has lately been. @type {(Point & { at: number })[]} */
  #trail = [];
  /** @type {Drag | null} */
  #drag = null;
  #isTap = false;
  #stage;
  #view;
  #handlers;

  /**
   * @param {Stage} stage
   * @param {View} view
   * @param {GestureHandlers} handlers
   */
  constructor(stage, view, handlers) {
    this.#stage = stage;
    this.#view = view;
    this.#handlers = handlers;
    const { element } = stage;
    element.addEventListener("pointerdown", (event) => this.#handleDown(event));
    element.addEventListener("pointermove", (event) => this.#handleMove(event));
    element.addEventListener("pointerup", (event) => this.#handleUp(event));
    element.addEventListener("pointercancel", (event) => this.#handleUp(event));
    element.addEventListener("pointerleave", () => handlers.onHover(null));
    element.addEventListener("wheel", (event) => this.#handleWheel(event), { passive: false });
    element.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /**
   * The middle button pans whatever the left one does. A tap that stops a glide picks nothing.
   * @param {PointerEvent} event
   */
  #handleDown(event) {
    const wasGliding = this.#stage.camera.stop();
    if (event.button === 2) this.#handlers.onRightClick(this.#pixelAt(event));
    if (event.button > 1) return;
    this.#stage.element.setPointerCapture(event.pointerId);
    const isFirst = this.#fingers.size === 0 && event.button === 0;
    if (isFirst) this.#drag = this.#handlers.grab(this.#pixelAt(event));
    else if (!this.#drag?.pinch) this.#endDrag(false);
    [this.#isTap, this.#trail] = [isFirst && !wasGliding && !this.#drag, []];
    this.#fingers.set(event.pointerId, locate(event));
    this.#stage.scheduleFrame();
  }

  /** @param {PointerEvent} event */
  #handleMove(event) {
    const [from, to] = [this.#fingers.get(event.pointerId), locate(event)];
    if (event.pointerType === "mouse") this.#handlers.onHover(from ? null : this.#pixelAt(event));
    this.#stage.scheduleFrame();
    if (!from || (this.#isTap && distance(from, to) < SLOP_PX)) return;
    const other = [...this.#fingers.values()].find((finger) => finger !== from);
    const factor = other ? distance(to, other) / Math.max(1, distance(from, other)) : 1;
    if (this.#drag && other) this.#drag.pinch?.(factor);
    else if (this.#drag) this.#drag.moveTo(this.#pixelAt(event));
    else {
      // With two fingers, each one's move also zooms around the point between them.
      if (other) this.#view.zoom(factor, { x: (from.x + other.x) / 2, y: (from.y + other.y) / 2 });
      else this.#trail = [...this.#recentTrail(event), { ...to, at: event.timeStamp }];
      const count = this.#fingers.size;
      this.#view.pan({ x: (to.x - from.x) / count, y: (to.y - from.y) / count });
      this.#stage.camera.jump();
    }
    this.#isTap = false;
    this.#fingers.set(event.pointerId, to);
  }

  /** @param {PointerEvent} event */
  #handleUp(event) {
    if (!this.#fingers.delete(event.pointerId)) return;
    const [isLifted, trail] = [event.type === "pointerup", this.#recentTrail(event)];
    const isMeant = isLifted && this.#handlers.wasMeant(event);
    if (!this.#fingers.size) this.#endDrag(isMeant);
    if (isMeant && this.#isTap) this.#handleTap(event);
    const [first, last] = [trail[0], trail[trail.length - 1]];
    const ms = isLifted && first ? last.at - first.at : 0;
    if (ms) this.#stage.camera.glide({ x: (last.x - first.x) / ms, y: (last.y - first.y) / ms });
    this.#stage.scheduleFrame();
  }

  /** @param {PointerEvent} event */
  #handleTap(event) {
    const [{ scale }, zooms] = [this.#view, this.#handlers.zoomsOnTap()];
    if (scale >= SMALLEST_TARGET || !zooms) this.#handlers.onTap(this.#pixelAt(event));
    if (zooms && scale < (event.pointerType === "touch" ? FINGER_TARGET : SMALLEST_TARGET))
      this.#view.zoom(Math.min(8, COMFORTABLE_SCALE / scale), locate(event));
  }

  /** @param {WheelEvent} event */
  #handleWheel(event) {
    event.preventDefault();
    const isFine = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL && !event.ctrlKey;
    this.#stage.camera.stop();
    this.#view.zoom(2 ** clamp(-event.deltaY / (isFine ? 300 : 30), -1, 1), locate(event));
    this.#stage.camera.jump();
    this.#stage.scheduleFrame();
  }

  /** @param {boolean} isWhole */
  #endDrag(isWhole) {
    this.#drag?.end(isWhole);
    this.#drag = null;
  }

  /** @param {Event} event */
  #recentTrail({ timeStamp }) {
    return this.#trail.filter(({ at }) => timeStamp - at < FLICK_MS);
  }

  /** @param {MouseEvent} event */
  #pixelAt(event) {
    const { x, y } = this.#view.toCanvas(locate(event));
    return { x: Math.floor(x), y: Math.floor(y) };
  }
}

/** @param {MouseEvent} event One on the canvas. */
function locate({ currentTarget, clientX, clientY }) {
  const { left, top } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}
