// The player's requests, of which one at a time is on its way: a pixel, taking it back, and all others.

/** @import { Outcome, Pixel, Request } from "../generated/messages" */
/** @import { Board } from "./board.js" */
/** @import { Player } from "./player.js" */
/** @import { Context } from "./types" */
import { UNDO_WINDOW_MS } from "../generated/constants.js";
import { coordinates, explain, t } from "./text.js";

/** @typedef {(outcome: Outcome) => void} OnAnswer */

export class Placer {
  /** Sent and not answered, and so sent again after a reconnect. @type {{ request: Request, round: number } | null} */
  #request = null;
  /** Those that paint nothing, until they can be sent. @type {{ request: Request, onAnswer: OnAnswer }[]} */
  #waiting = [];
  /** @type {OnAnswer} */
  #onAnswer = () => {};
  /** @type {{ pixel: Pixel, at: number } | null} */
  #lastPlaced = null;
  #sender = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  #number = 0;
  #cx;
  #board;
  #player;

  /**
   * @param {Context} cx
   * @param {Board} board
   * @param {Player} player
   */
  constructor(cx, board, player) {
    this.#cx = cx;
    this.#board = board;
    this.#player = player;
  }

  get isIdle() {
    return this.#request === null;
  }

  /** The pixel that is on its way. */
  get sending() {
    const request = this.#request?.request;
    return typeof request === "object" && "Place" in request ? request.Place : null;
  }

  /** Whether a pixel would have to wait now. */
  get mustWait() {
    const { isJoined, turns } = this.#player;
    return !isJoined || !this.isIdle || this.#board.conditions.paused || turns.lockMs > 0;
  }

  get canUndo() {
    const ageMs = this.#cx.now() - (this.#lastPlaced?.at ?? -Infinity);
    return ageMs < UNDO_WINDOW_MS && this.#player.isJoined && this.isIdle;
  }

  /**
   * @param {Pixel} pixel One that need not wait.
   * @param {OnAnswer} [onAnswer]
   */
  place(pixel, onAnswer) {
    this.#start({ Place: pixel }, (outcome) => {
      if (outcome === "Applied") this.#lastPlaced = { pixel, at: this.#cx.now() };
      onAnswer?.(outcome);
    });
  }

  /** @param {() => void} [onUndone] */
  undo(onUndone) {
    const pixel = this.canUndo && this.#lastPlaced?.pixel;
    if (!pixel) return void (this.isIdle && this.#cx.toast(t("place.nothingToUndo")));
    this.#start("Undo", (outcome) => {
      const refusal = refusalIn(outcome);
      // A pause may end while there is still time.
      if (refusal?.reason !== "Paused") this.#lastPlaced = null;
      if (refusal) return this.#cx.toast(explain(refusal));
      const [where, color] = [coordinates(pixel), this.#board.colorNameAt(pixel)];
      this.#cx.toast(t("place.undone", { where, color }));
      onUndone?.();
    });
  }

  /** @param {string} team */
  pickTeam(team) {
    this.request({ PickTeam: team }, (outcome) => {
      const refusal = refusalIn(outcome);
      if (refusal) this.#cx.toast(explain(refusal));
    });
  }

  /**
   * @param {Request} request One that paints nothing. It waits through a lost connection.
   * @param {OnAnswer} onAnswer
   */
  request(request, onAnswer) {
    this.#waiting.push({ request, onAnswer });
    this.handleTime();
  }

  handleJoined() {
    this.#send();
  }

  handleRefused() {
    this.#request = null;
  }

  /** @param {{ number: number, outcome: Outcome }} answer */
  handleAnswer({ number, outcome }) {
    if (number !== this.#number || this.isIdle) return;
    this.#request = null;
    this.#onAnswer(outcome);
  }

  handleTime() {
    const next = this.#player.isJoined && this.isIdle && this.#waiting.shift();
    if (next) this.#start(next.request, next.onAnswer);
  }

  /**
   * @param {Request} request
   * @param {OnAnswer} onAnswer
   */
  #start(request, onAnswer) {
    this.#onAnswer = onAnswer;
    this.#request = { request, round: this.#board.round };
    this.#number += 1;
    this.#send();
  }

  #send() {
    const id = { sender: this.#sender, number: this.#number };
    if (this.#request) this.#cx.send({ Request: { id, ...this.#request } });
  }
}

/** @param {Outcome} outcome */
export function refusalIn(outcome) {
  return typeof outcome === "object" && "Refused" in outcome ? outcome.Refused : null;
}
