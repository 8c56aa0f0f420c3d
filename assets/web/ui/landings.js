// The pixels that have only just been placed, which a ring draws the eye to.

/** @import { Pixel } from "../generated/messages" */

const LANDING_MS = 600;
/** More at once would hide the picture. */
const MOST_AT_ONCE = 24;

export class Landings {
  /** @type {{ pixel: Pixel, isOwn: boolean, at: number }[]} */
  #all = [];

  /**
   * @param {Pixel} pixel
   * @param {boolean} isOwn
   * @param {number} now
   */
  add(pixel, isOwn, now) {
    if (isOwn || this.#all.length < MOST_AT_ONCE) this.#all.push({ pixel, isOwn, at: now });
  }

  /**
   * Those that are under way, each with its progress from 0 to 1.
   * @param {number} now
   */
  poll(now) {
    this.#all = this.#all.filter(({ at }) => now - at < LANDING_MS);
    return this.#all.map(({ pixel, isOwn, at }) => ({
      pixel,
      isOwn,
      progress: (now - at) / LANDING_MS,
    }));
  }
}
