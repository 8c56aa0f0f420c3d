// The canvas or the template: palette indices, and an image of them.
// src/gateway/web/pictures.rs describes the bytes.

/** @import { Delta, Point, Swatch } from "./types" */

export const [PIXELS, CANVAS, TEMPLATE] = [0, 1, 2];
/** A transparent pixel of a template. */
const CLEAR = 255;
const HEADER_BYTES = 11;

/** @param {Swatch} swatch */
export function css({ rgb }) {
  return `rgb(${rgb.join(" ")})`;
}

/**
 * @param {ArrayBuffer} message
 * @returns {Generator<Delta>}
 */
export function* deltas(message) {
  const view = new DataView(message);
  for (let at = 1; at < view.byteLength; at += 6) {
    yield {
      x: view.getUint16(at, true),
      y: view.getUint16(at + 2, true),
      color: view.getUint16(at + 4, true),
    };
  }
}

export class Picture {
  /**
   * @param {ArrayBuffer} message
   * @param {Swatch[]} palette
   */
  static async unpack(message, palette) {
    const view = new DataView(message);
    const [x, y, width, height, depth] = [1, 3, 5, 7, 9].map((at) => view.getUint16(at, true));
    const inflated = new Blob([message.slice(HEADER_BYTES)])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(inflated).arrayBuffer());
    const cells =
      depth === 8
        ? bytes
        : new Uint8Array(width * height).map(
            (_, index) => (bytes[index >> 1] >> (index % 2 ? 0 : 4)) & 15,
          );
    return new Picture({ x, y }, width, cells, palette);
  }

  /**
   * @param {Point} corner
   * @param {number} width
   * @param {Uint8Array} cells
   * @param {Swatch[]} palette
   */
  constructor(corner, width, cells, palette) {
    this.corner = corner;
    this.width = width;
    this.height = cells.length / width;
    this.cells = cells;
    this.palette = palette;
    this.image = Object.assign(document.createElement("canvas"), { width, height: this.height });
    this.brush = /** @type {CanvasRenderingContext2D} */ (this.image.getContext("2d"));
    const colors = new Uint32Array(
      new Uint8Array(palette.flatMap(({ rgb }) => [...rgb, 255])).buffer,
    );
    const data = new ImageData(width, this.height);
    const words = new Uint32Array(data.data.buffer);
    cells.forEach((color, index) => (words[index] = colors[color] ?? 0));
    this.brush.putImageData(data, 0, 0);
  }

  /**
   * The colour at a place on the canvas, if the picture has one there.
   * @param {Point} point
   */
  get(point) {
    const [x, y] = [point.x - this.corner.x, point.y - this.corner.y];
    const isInside = x >= 0 && y >= 0 && x < this.width && y < this.height;
    const color = isInside ? this.cells[y * this.width + x] : CLEAR;
    return color === CLEAR ? undefined : color;
  }

  /** @param {Delta} delta */
  set({ x, y, color }) {
    this.cells[y * this.width + x] = color;
    this.brush.fillStyle = css(this.palette[color]);
    this.brush.fillRect(x, y, 1, 1);
  }

  /**
   * One of this template's pixels that the canvas has wrong, picked at random so that players spread out.
   * @param {Picture} canvas
   * @param {(point: Point) => boolean} isFree
   * @returns {Delta | undefined}
   */
  findWrong(canvas, isFree) {
    const start = Math.floor(Math.random() * this.cells.length);
    for (let step = 0; step < this.cells.length; step++) {
      const index = (start + step) % this.cells.length;
      const wanted = {
        x: this.corner.x + (index % this.width),
        y: this.corner.y + Math.floor(index / this.width),
        color: this.cells[index],
      };
      if (wanted.color !== CLEAR && wanted.color !== canvas.get(wanted) && isFree(wanted))
        return wanted;
    }
    return undefined;
  }
}
