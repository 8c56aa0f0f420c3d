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
