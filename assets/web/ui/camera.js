// What is on screen, which follows the view: at once under a finger, and otherwise by flying there.

/** @import { Position as Point } from "../generated/messages" */
import { distance } from "../session/geometry.js";
import { View } from "./view.js";

export const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
const FLIGHT_MS = 400;
/** A glide loses about two thirds of its speed in this time. */
const GLIDE_MS = 300;
/** In CSS pixels a millisecond. */
const SLOWEST_GLIDE = 0.03;
/** On a long flight it rises until this much of the way is in sight. */
const RISE = 0.6;

/**
 * With `1 / scale` for a height, a straight flight keeps the point that a zoom is around in its place.
 * @typedef {Point & { height: number }} Pose
 */

export class Camera {
  shown = new View();
  /** @type {{ from: Pose, at: number } | null} */
  #flight = null;
  /** @type {{ velocity: Point, at: number } | null} */
  #glide = null;
  /** Where the view was in the last frame. */
  #target = poseOf(this.shown);
  #skipsFlight = true;
  #view;

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
  }

  get isMoving() {
    return this.#flight !== null || this.#glide !== null;
  }

  /** The view's latest change is shown at once. */
  jump() {
    this.#skipsFlight = true;
  }

  /** A finger stops the picture where it is. Returns whether it was gliding. */
  stop() {
    const [{ center, scale }, wasGliding] = [this.shown, this.#glide !== null];
    if (this.#flight) Object.assign(this.#view, { center, scale, isFitted: false });
    this.#flight = this.#glide = null;
    this.#target = poseOf(this.#view);
    return wasGliding;
  }

  /** @param {Point} velocity In CSS pixels a millisecond. */
  glide(velocity) {
    if (!REDUCED_MOTION.matches) this.#glide = { velocity, at: performance.now() };
  }

  /** @param {number} now */
  update(now) {
    const { x, y, height } = poseOf(this.#view);
    if (x !== this.#target.x || y !== this.#target.y || height !== this.#target.height) {
      const flies = !this.#skipsFlight && !REDUCED_MOTION.matches;
      this.#flight = flies ? { from: poseOf(this.shown), at: now } : null;
      if (flies) this.#glide = null;
    }
    this.#skipsFlight = false;
    this.#glideOn(now);
    this.#target = poseOf(this.#view);
    this.shown.copy(this.#view);
    if (this.#flight && now - this.#flight.at >= FLIGHT_MS) this.#flight = null;
    if (this.#flight) this.#showFlight(this.#flight.from, (now - this.#flight.at) / FLIGHT_MS);
  }

  /** @param {number} now */
  #glideOn(now) {
    if (!this.#glide) return;
    const [{ x, y }, kept] = [this.#glide.velocity, Math.exp((this.#glide.at - now) / GLIDE_MS)];
    this.#view.pan({ x: x * GLIDE_MS * (1 - kept), y: y * GLIDE_MS * (1 - kept) });
    const velocity = { x: x * kept, y: y * kept };
    this.#glide = Math.hypot(velocity.x, velocity.y) < SLOWEST_GLIDE ? null : { velocity, at: now };
  }

  /**
   * @param {Pose} from
   * @param {number} progress From 0 to 1.
   */
  #showFlight(from, progress) {
    const [to, eased] = [this.#target, 1 - (1 - progress) ** 3];
    const between = (/** @type {keyof Pose} */ key) => from[key] + (to[key] - from[key]) * eased;
    const peak = (RISE * distance(from, to)) / Math.min(innerWidth, innerHeight);
    const rise = Math.max(0, peak - Math.max(from.height, to.height)) * Math.sin(Math.PI * eased);
    this.shown.center = { x: between("x"), y: between("y") };
    this.shown.scale = 1 / (between("height") + rise);
  }
}

/** @param {View} view */
function poseOf({ center, scale }) {
  return { ...center, height: 1 / scale };
}
