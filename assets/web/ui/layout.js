// Which of the page's few arrangements is shown. Within one, nothing moves: see style/layout.css.

/** @import { Session } from "../session/session.js" */
/** @import { Press } from "./taps.js" */
import { markRearranged } from "./taps.js";

/** A change waits for the finger to lift, but for less time than a quiz takes to start. */
const LONGEST_WAIT_MS = 2000;

/** As in style/layout.css: the screens on which the panel and the palette have room of their own. */
export const DESKTOP = matchMedia(
  "(orientation: landscape) and (min-width: 60rem) and (min-height: 36rem)",
);

/** @typedef {"canvas" | "round" | "lobby" | "game" | "final" | "past"} Mode */

export class Layout {
  /** @type {Mode} */
  mode = "canvas";
  #changeBy = Infinity;
  #session;
  #press;

  /**
   * @param {Session} session
   * @param {Press} press
   */
  constructor(session, press) {
    this.#session = session;
    this.#press = press;
    document.body.classList.toggle("watching", session.onlyWatches);
  }

  /**
   * Returns whether the mode has changed.
   * @param {boolean} showsPast
   */
  update(showsPast) {
    /** @type {[Mode, number]} */
    const [wanted, now] = [showsPast ? "past" : this.#wanted(), this.#session.cx.now()];
    this.#changeBy =
      wanted === this.mode ? Infinity : Math.min(this.#changeBy, now + LONGEST_WAIT_MS);
    if (wanted === this.mode || (this.#press.isDown && now < this.#changeBy)) return false;
    this.#changeBy = Infinity;
    document.body.dataset.mode = this.mode = wanted;
    markRearranged();
    return true;
  }

  /** @returns {Mode} */
  #wanted() {
    const { contestant, board, onlyWatches } = this.#session;
    if (contestant.isStandalone)
      return onlyWatches && contestant.state?.phase === "Lobby" ? "lobby" : "game";
    if (contestant.state && !contestant.sitsOut) return "round";
    return board.isOver ? "final" : "canvas";
  }
}
