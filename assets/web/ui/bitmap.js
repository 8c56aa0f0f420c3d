// An image of a picture, which follows its changes.

/** @import { Swatch } from "../generated/messages" */
/** @import { Picture } from "../session/picture.js" */
import { css, make } from "./dom.js";

/** By a picture's cells, which a template keeps when it is moved. @type {WeakMap<Uint8Array, HTMLCanvasElement>} */
const bitmaps = new WeakMap();

/**
 * @param {number} width
 * @param {number} height
 */
export function blankBitmap(width, height) {
  const canvas = Object.assign(make("canvas"), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * @param {Picture} picture
 * @param {Swatch[]} palette
 */
export function bitmapOf(picture, palette) {
  const known = bitmaps.get(picture.cells);
  if (known) return known;
  const { width, height, cells } = picture;
  const [brush, image] = [blankBitmap(width, height), new ImageData(width, height)];
  const colors = new Uint32Array(256);
  new Uint8Array(colors.buffer).set(palette.flatMap(({ rgb }) => [...rgb, 255]));
  const words = new Uint32Array(image.data.buffer);
  for (let index = 0; index < cells.length; index++) words[index] = colors[cells[index]];
  brush.putImageData(image, 0, 0);
  picture.onSet = ({ x, y, color }) => {
    brush.fillStyle = css(palette[color]);
    brush.fillRect(x, y, 1, 1);
  };
  bitmaps.set(cells, brush.canvas);
  return brush.canvas;
}
