// Which part of the canvas is on screen, and the gestures that change that.

/** @import { Area, Point } from "./types" */

const LARGEST_SCALE = 64;
/** A pixel that is smaller than this cannot be picked, so a tap there comes closer instead. */
const SMALLEST_TARGET = 5;
/** A finger that picks a smaller pixel than this also comes closer, to show what it has hit. */
const FINGER_TARGET = 14;
const COMFORTABLE_SCALE = 24;
/** A press that moves less than this is a tap. */
const SLOP = 8;

export class View {
  /** The point of the canvas that is in the middle of the screen. */
  center = { x: 0, y: 0 };
  /** CSS pixels for each pixel of the canvas. */
  scale = 1;
  size = { width: 1, height: 1 };
  /** Until somebody moves it, the whole canvas stays in view, however that or the window changes. */
  isFitted = true;
  /** @type {Map<number, Point>} */
  #fingers = new Map();
  #travel = 0;

  /**
   * @param {HTMLElement} element
   * @param {(pixel: Point) => void} onTap
   * @param {() => void} onChange
   */
  constructor(element, onTap, onChange) {
    this.element = element;
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      this.#travel = this.#fingers.size ? Infinity : 0;
      this.#fingers.set(event.pointerId, this.#locate(event));
    });
    element.addEventListener("pointermove", (event) => {
      if (!this.#fingers.has(event.pointerId)) return;
      this.#drag(event);
      onChange();
    });
    element.addEventListener("pointercancel", (event) => this.#fingers.delete(event.pointerId));
    element.addEventListener("pointerup", (event) => {
      if (!this.#fingers.delete(event.pointerId) || this.#travel >= SLOP) return;
      const { x, y } = this.toCanvas(this.#locate(event));
      if (this.scale >= SMALLEST_TARGET) onTap({ x: Math.floor(x), y: Math.floor(y) });
      if (this.scale < (event.pointerType === "touch" ? FINGER_TARGET : SMALLEST_TARGET)) {
        this.zoom(Math.min(8, COMFORTABLE_SCALE / this.scale), this.#locate(event));
      }
      onChange();
    });
    const onWheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      const isFine = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL && !event.ctrlKey;
      this.zoom(
        2 ** Math.max(-1, Math.min(1, -event.deltaY / (isFine ? 300 : 30))),
        this.#locate(event),
      );
      onChange();
    };
    element.addEventListener("wheel", onWheel, { passive: false });
    new ResizeObserver(onChange).observe(element);
  }

  /** @param {{ width: number, height: number }} size The canvas's. */
  follow({ width, height }) {
    this.size = { width, height };
    const within = (/** @type {number} */ value, /** @type {number} */ most) =>
      Math.max(0, Math.min(most, value));
    this.center = { x: within(this.center.x, width), y: within(this.center.y, height) };
    if (this.isFitted)
      [this.center, this.scale] = [{ x: width / 2, y: height / 2 }, this.#fittingScale()];
  }

  /**
   * @param {number} factor
   * @param {Point} [anchor] The point on screen that stays where it is.
   */
  zoom(factor, anchor = this.toScreen(this.center)) {
    const before = this.toCanvas(anchor);
    const fitting = this.#fittingScale();
    this.scale = Math.max(fitting, Math.min(Math.max(fitting, LARGEST_SCALE), this.scale * factor));
    const after = this.toCanvas(anchor);
    this.center = { x: this.center.x + before.x - after.x, y: this.center.y + before.y - after.y };
    this.isFitted = false;
  }

  /**
   * Makes a pixel large enough to see, and in sight.
   * @param {Point} pixel
   */
  reveal(pixel) {
    if (this.scale < SMALLEST_TARGET) this.zoom(COMFORTABLE_SCALE / this.scale);
    const { x, y } = this.toScreen(pixel);
    const isInSight =
      x >= 0 &&
      y >= 0 &&
      x + this.scale <= this.element.clientWidth &&
      y + this.scale <= this.element.clientHeight;
    if (!isInSight) this.center = { x: pixel.x + 0.5, y: pixel.y + 0.5 };
  }

  /** @returns {Area} The pixels that are in sight, and at least one. */
  get area() {
    const [first, last] = [
      this.toCanvas({ x: 0, y: 0 }),
      this.toCanvas({ x: this.element.clientWidth, y: this.element.clientHeight }),
    ];
    const corner = { x: Math.max(0, Math.floor(first.x)), y: Math.max(0, Math.floor(first.y)) };
    const width = Math.max(1, Math.min(this.size.width, Math.ceil(last.x)) - corner.x);
    return {
      corner,
      width,
      height: Math.max(1, Math.min(this.size.height, Math.ceil(last.y)) - corner.y),
    };
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    return {
      x: (x - this.center.x) * this.scale + this.element.clientWidth / 2,
      y: (y - this.center.y) * this.scale + this.element.clientHeight / 2,
    };
  }

  /** @param {Point} point */
  toCanvas({ x, y }) {
    return {
      x: (x - this.element.clientWidth / 2) / this.scale + this.center.x,
      y: (y - this.element.clientHeight / 2) / this.scale + this.center.y,
    };
  }

  #fittingScale() {
    return Math.max(
      0.01,
      0.96 *
        Math.min(
          this.element.clientWidth / this.size.width,
          this.element.clientHeight / this.size.height,
        ),
    );
  }

  /** @param {MouseEvent} event */
  #locate({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /**
   * One finger pans. With two, each one's move also zooms around the other.
   * @param {PointerEvent} event
   */
  #drag(event) {
    const [from, to] = [
      /** @type {Point} */ (this.#fingers.get(event.pointerId)),
      this.#locate(event),
    ];
    const distance = (/** @type {Point} */ a, /** @type {Point} */ b) =>
      Math.hypot(a.x - b.x, a.y - b.y);
    if (this.#travel < SLOP && distance(from, to) < SLOP) return;
    const other = [...this.#fingers.values()].find((finger) => finger !== from);
    if (other)
      this.zoom(distance(to, other) / Math.max(1, distance(from, other)), {
        x: (from.x + other.x) / 2,
        y: (from.y + other.y) / 2,
      });
    const step = this.scale * this.#fingers.size;
    this.center = {
      x: this.center.x - (to.x - from.x) / step,
      y: this.center.y - (to.y - from.y) / step,
    };
    [this.isFitted, this.#travel] = [false, Infinity];
    this.#fingers.set(event.pointerId, to);
  }
}
