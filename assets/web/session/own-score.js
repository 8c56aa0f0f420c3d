// The player's count and place, which the page keeps asking for.

/** @import { Score } from "../generated/messages" */
/** @import { Board } from "./board.js" */
/** @import { Context } from "./types" */
import { SCORE_LIFE_MS } from "../generated/constants.js";

/** Each answer costs the server a pass over all players, so the pages of a crowd ask less often. */
const [SHORTEST_GAP_MS, GAP_PER_PLAYER_MS] = [1000, 5];
/** Others' pixels change the score too, but that can wait for this many gaps. */
const GAPS_WHEN_IDLE = 4;

export class OwnScore {
  /** @type {{ score: Score, place: number | null, players: number } | null} */
  latest = null;
  #askedAt = -Infinity;
  /** From when on an answer would show the latest change that the page knows of. */
  #newsAt = 0;
  #cx;
  #board;

  /**
   * @param {Context} cx
   * @param {Board} board
   */
  constructor(cx, board) {
    this.#cx = cx;
    this.#board = board;
  }

  /** After one of the player's own requests, or a command of the host's. */
  handleChange() {
    this.#newsAt = this.#cx.now() + SCORE_LIFE_MS;
  }

  /**
   * Call it for as long as the score is shown.
   * @param {string} name
   */
  refresh(name) {
    const [now, gapMs] = [this.#cx.now(), SHORTEST_GAP_MS + GAP_PER_PLAYER_MS * this.#board.online];
    const gaps = this.#askedAt < this.#newsAt ? 1 : GAPS_WHEN_IDLE;
    if (now - this.#askedAt < gaps * gapMs) return;
    this.#askedAt = now;
    this.#cx.send({ Ask: { id: 0, query: { Score: name } } });
  }
}
