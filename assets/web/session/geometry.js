// Points and areas.

/** @import { Area, Position as Point } from "../generated/messages" */

/**
 * @param {Point | null | undefined} a
 * @param {Point | null | undefined} b
 */
export function isSamePoint(a, b) {
  return Boolean(a && b && a.x === b.x && a.y === b.y);
}

/**
 * @param {Area} area
 * @param {Point} point
 */
export function contains({ corner, width, height }, { x, y }) {
  return x >= corner.x && y >= corner.y && x < corner.x + width && y < corner.y + height;
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/**
 * The pixels of a straight line, with both of its ends.
 * @param {Point} from
 * @param {Point} to
 */
export function lineBetween(from, to) {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
  const along = (/** @type {"x" | "y"} */ axis, /** @type {number} */ step) =>
    from[axis] + Math.round(((to[axis] - from[axis]) * step) / (steps || 1));
  return Array.from({ length: steps + 1 }, (_, step) => ({
    x: along("x", step),
    y: along("y", step),
  }));
}

/**
 * The pixels of a box with these opposite corners, row by row.
 * @param {Point} from
 * @param {Point} to
 * @param {boolean} isFilled
 */
export function boxBetween(from, to, isFilled) {
  return lineBetween(from, { x: from.x, y: to.y }).flatMap((start) => {
    const [end, isEdge] = [{ x: to.x, y: start.y }, start.y === from.y || start.y === to.y];
    return isFilled || isEdge ? lineBetween(start, end) : [start, end];
  });
}
