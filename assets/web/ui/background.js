// The white around a drawing that was saved without transparency, which must not be painted over others' pixels.

/** @import { Colors } from "./grid.js" */
import { CLEAR } from "../generated/constants.js";
import { differ } from "./grid.js";

export const WHITE = 0xffffff;

/**
 * The picture without its white margins. `null` unless it is opaque and white in each corner.
 * @param {Colors} image
 * @returns {Colors | null}
 */
export function withoutMargins({ width, height, colors }) {
  const corners = [0, width - 1, colors.length - width, colors.length - 1];
  if (corners.some((at) => differ(colors[at], WHITE)) || colors.some((it) => it < 0)) return null;
  let [left, top, right, bottom] = [width, height, -1, -1];
  colors.forEach((color, at) => {
    if (!differ(color, WHITE)) return;
    const [x, y] = [at % width, Math.floor(at / width)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
  });
  if (right < 0) return null;
  const isInside = (/** @type {number} */ at) =>
    at % width >= left && at % width <= right && at >= top * width && at < (bottom + 1) * width;
  return {
    width: right - left + 1,
    height: bottom - top + 1,
    colors: colors.filter((_, at) => isInside(at)),
  };
}

/**
 * Makes the cells of one colour transparent, as far as they can be reached from the edge.
 * @param {Uint8Array} cells
 * @param {number} width
 * @param {number} color
 */
export function clearAround(cells, width, color) {
  const isOnEdge = (/** @type {number} */ at) =>
    at < width || at >= cells.length - width || at % width === 0 || at % width === width - 1;
  const reached = [...cells.keys()].filter(isOnEdge);
  // A step that leaves a row comes to the edge of the next, which is reached anyway.
  for (let at; (at = reached.pop()) !== undefined;) {
    if (cells[at] !== color) continue;
    cells[at] = CLEAR;
    reached.push(at - 1, at + 1, at - width, at + width);
  }
}
