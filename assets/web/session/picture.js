// The canvas or a template: palette indices over an area.

/** @import { Area, Pixel, Position as Point } from "../generated/messages" */
import { CLEAR } from "../generated/constants.js";
import { contains } from "./geometry.js";

export class Picture {
  /** Whoever keeps an image of it. @type {(pixel: Pixel) => void} */
  onSet = () => {};
  /** How many of its pixels have been set. */
  version = 0;

  /**
   * @param {Area} area
   * @param {Uint8Array} cells Row by row.
   */
  constructor({ corner, width, height }, cells) {
    this.corner = corner;
    this.width = width;
    this.height = height;
    this.cells = cells;
  }

  /**
   * The colour at a place on the canvas, if the picture has one there.
   * @param {Point} point
   */
  get(point) {
    const color = contains(this, point) ? this.cells[this.#indexOf(point)] : CLEAR;
    return color === CLEAR ? undefined : color;
  }

  /** @param {Pixel} pixel */
  set(pixel) {
    if (!contains(this, pixel)) return;
    this.cells[this.#indexOf(pixel)] = pixel.color;
    this.version++;
    this.onSet(pixel);
  }

  /**
   * Every pixel that is not transparent, once.
   * @param {number} start The index of the cell to start at.
   * @returns {Generator<Pixel>}
   */
  *pixels(start = 0) {
    const { corner, width, cells } = this;
    for (let step = 0; step < cells.length; step++) {
      const index = (start + step) % cells.length;
      const [x, y] = [corner.x + (index % width), corner.y + Math.floor(index / width)];
      if (cells[index] !== CLEAR) yield { x, y, color: cells[index] };
    }
  }

  /** @param {Point} point */
  #indexOf({ x, y }) {
    return (y - this.corner.y) * this.width + x - this.corner.x;
  }
}
