// Placing a pixel, at once or when the lock ends, taking it back, and the player's other requests.

/** @import { Outcome, Pixel, Request } from "../generated/messages" */
/** @import { Board } from "./board.js" */
/** @import { Player } from "./player.js" */
/** @import { Context } from "./types" */
import { UNDO_WINDOW_MS } from "../generated/constants.js";
import { isSamePoint } from "./geometry.js";
import { capitalized, coordinates } from "./text.js";

/** @typedef {(outcome: Outcome) => void} OnAnswer */

export class Placer {
  /** The one pixel that waits until it may be placed. @type {Pixel | null} */
  queued = null;
  /** The round in which the latest pixel was chosen. */
  #queuedRound = 0;
  /** Sent and not answered, and so sent again after a reconnect. @type {{ request: Request, round: number } | null} */
  #request = null;
  /** Those that paint nothing, until they can be sent. @type {{ request: Request, onAnswer?: OnAnswer }[]} */
  #waiting = [];
  /** @type {OnAnswer | undefined} */
  #onAnswer;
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

  /** The pixel that is on its way. */
  get sending() {
    const request = this.#request?.request;
    return typeof request === "object" && "Place" in request ? request.Place : null;
  }

  /** Whether a pixel would have to wait now. */
  get mustWait() {
    const { isJoined, turns } = this.#player;
    return !isJoined || this.#request !== null || this.#board.conditions.paused || turns.lockMs > 0;
  }

  get canUndo() {
    const ageMs = this.#cx.now() - (this.#lastPlaced?.at ?? -Infinity);
    return ageMs < UNDO_WINDOW_MS && this.#player.isJoined && !this.#request;
  }

  /**
   * Why there is no point in placing a pixel, even after waiting. Empty if there is.
   * @param {Pixel} pixel
   */
  whyNot(pixel) {
    const [board, where] = [this.#board, coordinates(pixel)];
    if (this.#player.refusal) return this.#player.refusal.message;
    if (board.isOver) return "the event has finished";
    if (board.isProtected(pixel)) return `${where} is protected by the host`;
    const color = isSamePoint(this.sending, pixel) ? this.sending?.color : board.canvas?.get(pixel);
    return color === pixel.color ? `${where} is ${board.palette[color].name} already` : "";
  }

  /**
   * Places a pixel as soon as that is allowed, in place of any that is queued.
   * @param {Pixel} pixel
   */
  place(pixel) {
    const why = this.whyNot(pixel);
    if (why) return this.#cx.toast(capitalized(why));
    const replaced = this.queued && !isSamePoint(this.queued, pixel) ? this.queued : null;
    const instead = replaced ? `, in place of ${coordinates(replaced)}` : "";
    this.queued = pixel;
    this.#queuedRound = this.#board.round;
    this.handleTime();
    const { name } = this.#board.palette[pixel.color];
    if (this.queued) this.#cx.toast(`Queued ${name} at ${coordinates(pixel)}${instead}`);
  }

  cancel() {
    if (this.queued) this.#cx.toast(`${coordinates(this.queued)} is no longer queued`);
    this.queued = null;
  }

  undo() {
    if (this.canUndo) this.#start("Undo");
    else if (!this.#request) this.#cx.toast("There is no pixel to take back");
  }

  /** @param {string} team */
  pickTeam(team) {
    this.request({ PickTeam: team });
  }

  /**
   * @param {Request} request One that paints nothing.
   * @param {OnAnswer} [onAnswer] Without it, a refusal is a toast.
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
    if (number !== this.#number || !this.#request) return;
    const [{ request }, pixel, last] = [this.#request, this.sending, this.#lastPlaced];
    this.#request = null;
    if (this.#onAnswer) return this.#onAnswer(outcome);
    if (pixel || request === "Undo") this.#lastPlaced = null;
    if (outcome === "Unchanged") this.#cx.toast("It has that colour already; no turn was spent");
    else if (outcome === "Applied") {
      if (pixel) this.#lastPlaced = { pixel, at: this.#cx.now() };
      else if (request === "Undo" && last) this.#handleUndone(last.pixel);
    } else if ("Refused" in outcome) {
      // The server's lock may end a moment after ours.
      if (outcome.Refused.reason === "Locked") this.queued ??= pixel;
      else this.#cx.toast(capitalized(outcome.Refused.message));
    }
  }

  /** Places the queued pixel once that is allowed, or drops it once there is no point in waiting. */
  handleTime() {
    const next = this.#player.isJoined && !this.#request && this.#waiting.shift();
    if (next) this.#start(next.request, next.onAnswer);
    const pixel = this.queued;
    if (!pixel || this.#request) return;
    const why =
      this.#queuedRound === this.#board.round ? this.whyNot(pixel) : "the round has changed";
    if (!why && this.mustWait) return;
    this.queued = null;
    if (why) this.#cx.toast(`Your queued pixel was dropped: ${why}`);
    else this.#start({ Place: pixel });
  }

  /**
   * A queued pixel would at once spend the turn that has come back.
   * @param {Pixel} pixel
   */
  #handleUndone(pixel) {
    const rest = this.queued ? "your queued pixel is cancelled" : "you have your turn back";
    this.queued = null;
    const color = this.#board.colorNameAt(pixel);
    this.#cx.toast(`Undone: ${coordinates(pixel)} is ${color} again, and ${rest}`);
  }

  /**
   * @param {Request} request
   * @param {OnAnswer} [onAnswer]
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
