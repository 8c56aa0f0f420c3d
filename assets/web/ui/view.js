// Which part of the canvas is on screen.

/** @import { Area, Position as Point } from "../generated/messages" */
import { clamp, contains } from "../session/geometry.js";

const LARGEST_SCALE = 64;
/** Pixels of this size are easy to tell apart, and to hit. */
export const COMFORTABLE_SCALE = 24;
/** A pixel that is smaller than this cannot be picked. */
export const SMALLEST_TARGET = 4;
/** A pixel that is shown has at least this much room around it. */
const MARGIN_PX = 12;
/** An area that is framed takes this much of the screen. */
const FRAMED_SHARE = 0.6;

export class View {
  /** The point of the canvas that is in the middle of the screen. */
  center = { x: 0, y: 0 };
  /** CSS pixels for each pixel of the canvas. */
  scale = 1;
  /** Until somebody moves it, the whole canvas stays in view, however that or the window changes. */
  isFitted = true;
  #canvas = { width: 1, height: 1 };
  /** In CSS pixels. `top` is how much of it is under notices, and `bottom` under the sheet. */
  #screen = { width: 1, height: 1, top: 0, bottom: 0 };

  /**
   * @param {{ width: number, height: number }} canvas
   * @param {{ width: number, height: number, top: number, bottom: number }} screen
   */
  resize(canvas, screen) {
    this.#canvas = canvas;
    this.#screen = screen;
    if (!this.isFitted) return this.#moveTo(this.center);
    this.scale = this.#fittingScale;
    // It stays in the middle unless notices would cover it.
    const shift = Math.max(0, screen.top - (screen.height - canvas.height * this.scale) / 2);
    this.center = { x: canvas.width / 2, y: canvas.height / 2 - shift / this.scale };
  }

  /** @param {View} other */
  copy(other) {
    Object.assign(this, other);
    [this.#canvas, this.#screen] = [other.#canvas, other.#screen];
  }

  /** In CSS pixels. */
  get size() {
    return { width: this.#screen.width, height: this.#screen.height };
  }

  /** The pixel in the middle of the screen. */
  get middle() {
    return {
      x: clamp(Math.floor(this.center.x), 0, this.#canvas.width - 1),
      y: clamp(Math.floor(this.center.y), 0, this.#canvas.height - 1),
    };
  }

  /** @returns {Area} The pixels that are in sight, and at least one. */
  get area() {
    const first = this.toCanvas({ x: 0, y: 0 });
    const last = this.toCanvas({ x: this.#screen.width, y: this.#screen.height });
    const corner = { x: Math.max(0, Math.floor(first.x)), y: Math.max(0, Math.floor(first.y)) };
    const width = Math.max(1, Math.min(this.#canvas.width, Math.ceil(last.x)) - corner.x);
    const height = Math.max(1, Math.min(this.#canvas.height, Math.ceil(last.y)) - corner.y);
    return { corner, width, height };
  }

  /**
   * @param {number} factor
   * @param {Point} [anchor] The point on screen that stays where it is.
   */
  zoom(factor, anchor = this.toScreen(this.center)) {
    const before = this.toCanvas(anchor);
    this.scale = Math.max(this.#fittingScale, Math.min(LARGEST_SCALE, this.scale * factor));
    const after = this.toScreen(before);
    this.pan({ x: anchor.x - after.x, y: anchor.y - after.y });
  }

  /** @param {Point} by How far the picture moves on screen. */
  pan(by) {
    this.#moveTo({ x: this.center.x - by.x / this.scale, y: this.center.y - by.y / this.scale });
    this.isFitted = false;
  }

  /**
   * Puts a pixel in the middle.
   * @param {Point} pixel
   * @param {number} scale
   */
  goTo({ x, y }, scale = Math.max(this.scale, COMFORTABLE_SCALE)) {
    this.zoom(scale / this.scale);
    this.center = { x: x + 0.5, y: y + 0.5 };
  }

  /**
   * Shows an area with room around it, clear of the notices and the sheet.
   * @param {Area} area
   */
  frame({ corner, width, height }) {
    const { top, bottom, ...screen } = this.#screen;
    const room = Math.min(screen.width / width, (screen.height - top - bottom) / height);
    const middle = { x: corner.x + (width - 1) / 2, y: corner.y + (height - 1) / 2 };
    this.goTo(middle, Math.min(COMFORTABLE_SCALE, FRAMED_SHARE * room));
    this.pan({ x: 0, y: (top - bottom) / 2 });
  }

  /**
   * Brings a pixel into sight, and clear of the notices and the sheet.
   * @param {Point} pixel
   * @param {number} leastScale
   */
  reveal(pixel, leastScale) {
    if (this.scale < leastScale) this.goTo(pixel);
    const [{ x, y }, { width, height, top, bottom }] = [this.toScreen(pixel), this.#screen];
    const margin = this.isFitted ? 0 : MARGIN_PX;
    const by = {
      x: clamp(x, margin, width - this.scale - margin) - x,
      y: clamp(y, top + margin, height - bottom - this.scale - margin) - y,
    };
    if (!by.x && !by.y) return;
    if (contains(this.area, pixel)) return this.pan(by);
    this.goTo(pixel, this.scale);
    this.pan({ x: 0, y: (top - bottom) / 2 });
  }

  /**
   * Where the middle of a pixel is on screen, if it is.
   * @param {Point | null} pixel
   */
  locate(pixel) {
    if (!pixel || !contains(this.area, pixel)) return undefined;
    return this.toScreen({ x: pixel.x + 0.5, y: pixel.y + 0.5 });
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    return {
      x: (x - this.center.x) * this.scale + this.#screen.width / 2,
      y: (y - this.center.y) * this.scale + this.#screen.height / 2,
    };
  }

  /** @param {Point} point */
  toCanvas({ x, y }) {
    return {
      x: (x - this.#screen.width / 2) / this.scale + this.center.x,
      y: (y - this.#screen.height / 2) / this.scale + this.center.y,
    };
  }

  /** @param {Point} center */
  #moveTo({ x, y }) {
    this.center = { x: clamp(x, 0, this.#canvas.width), y: clamp(y, 0, this.#canvas.height) };
  }

  get #fittingScale() {
    const [screen, canvas] = [this.#screen, this.#canvas];
    return Math.max(
      0.01,
      0.96 * Math.min(screen.width / canvas.width, (screen.height - screen.top) / canvas.height),
    );
  }
}
