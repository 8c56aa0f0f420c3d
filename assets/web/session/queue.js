// The pixels that wait for their turns, and are placed in order. It keeps to the terminal's rules.

/** @import { Outcome, Pixel, Position as Point } from "../generated/messages" */
/** @import { Board } from "./board.js" */
/** @import { Feed } from "./feed.js" */
/** @import { Placer } from "./placer.js" */
/** @import { Player } from "./player.js" */
/** @import { Context, Phrase } from "./types" */
import { QUEUED_PIXELS, QUEUED_WITHOUT_COOLDOWN } from "../generated/constants.js";
import { isSamePoint } from "./geometry.js";
import { refusalIn } from "./placer.js";
import { colorName, coordinates, explain, t } from "./text.js";

/** A pixel that the server could not store is tried again after this long. */
const RETRY_MS = 2000;

/**
 * @typedef {object} Queued
 * @property {Pixel} pixel
 * @property {unknown[]} over The colours that it may cover: the one that the player saw, and their own that was on its way.
 * @property {number} round
 * @property {number} stroke
 */

export class Queue {
  /** It is replaced, and never changed. @type {Queued[]} */
  waiting = [];
  /** It comes back if the server's lock ends a moment after ours. @type {Queued | null} */
  #sent = null;
  #retryAt = 0;
  /** What a reload would bring back. @type {Queued[]} */
  #stored;
  #cx;
  #parts;

  /**
   * @param {Context} cx
   * @param {{ board: Board, feed: Feed, placer: Placer, player: Player }} parts
   */
  constructor(cx, parts) {
    this.#cx = cx;
    this.#parts = parts;
    this.#stored = this.waiting = cx.tabStore.get(`${parts.board.key} queue`) ?? [];
  }

  get length() {
    return this.waiting.length;
  }

  /** The limit counts only the pixels that have to wait for a turn. */
  get room() {
    const [{ banked, bonus }, { cooldown_ms }] = [
      this.#parts.player.turns,
      this.#parts.board.settings,
    ];
    const most = cooldown_ms ? QUEUED_PIXELS + banked + bonus : QUEUED_WITHOUT_COOLDOWN;
    return Math.max(0, most - this.length);
  }

  /** @param {Point} point */
  colorAt(point) {
    return this.waiting.find(({ pixel }) => isSamePoint(pixel, point))?.pixel.color;
  }

  /**
   * Why there is no point in placing a pixel, even after waiting. Empty if there is.
   * @param {Pixel} pixel
   * @returns {Phrase}
   */
  whyNot(pixel) {
    const { board, player } = this.#parts;
    if (player.refusal) return explain(player.refusal);
    if (board.isOver) return t("refusal.Finished");
    if (board.isProtected(pixel))
      return t("refusal.Protected", { x: `${pixel.x}`, y: `${pixel.y}` });
    const color = this.#comingColor(pixel);
    if (color === undefined) return t("view.offCanvas", { where: coordinates(pixel) });
    return color === pixel.color ? t("place.already", this.#describe(pixel)) : "";
  }

  /**
   * Queues a stroke: all of its pixels that need it, or none if there is no room for all. Each takes
   * the place of any that is queued there.
   * @param {Pixel[]} pixels
   */
  add(pixels) {
    const [{ board }, stroke] = [this.#parts, (this.waiting.at(-1)?.stroke ?? 0) + 1];
    const places = new Set(pixels.map(coordinates));
    const others = this.waiting.filter(({ pixel }) => !places.has(coordinates(pixel)));
    const [wanted, room] = [
      pixels.filter((it) => !this.whyNot(it)),
      this.room + this.length - others.length,
    ];
    if (wanted.length > room) return this.#cx.toast(t("queue.full", { count: room }));
    const added = wanted.map((pixel) => {
      const over = [board.canvas?.get(pixel), this.#comingColor(pixel)];
      return { pixel, over, round: board.round, stroke };
    });
    this.waiting = [...others, ...added];
    if (!added.length) return this.#cx.toast(pixels.length ? this.whyNot(pixels[0]) : "");
    this.handleTime();
    if (added.length > 1) this.#cx.toast(t("queue.addedMany", { count: added.length }));
    else if (this.waiting.includes(added[0]))
      this.#cx.toast(t("queue.added", this.#describe(wanted[0])));
  }

  /**
   * Cancels the pixel at a place, or else the latest.
   * @param {Point | null} point
   */
  cancelOne(point) {
    const one = this.waiting.find(({ pixel }) => isSamePoint(pixel, point)) ?? this.waiting.at(-1);
    this.#cancel((it) => it === one);
  }

  cancelAll() {
    this.#cancel(() => true);
  }

  /** Cancels what is queued of the latest stroke, or with nothing queued takes a pixel back. */
  takeBack() {
    const stroke = this.waiting.at(-1)?.stroke;
    if (stroke) return this.#cancel((it) => it.stroke === stroke);
    // A pixel that has been queued meanwhile would at once spend the turn that has come back.
    this.#parts.placer.undo(() => {
      if (this.length) this.#cx.toast(t("queue.undone"));
      this.waiting = [];
    });
  }

  /** Drops the pixels that have no point any more, and places the first once that is allowed. */
  handleTime() {
    this.#advance();
    if (this.waiting === this.#stored) return;
    this.#stored = this.waiting;
    this.#cx.tabStore.set(`${this.#parts.board.key} queue`, this.waiting);
  }

  #advance() {
    const { placer, feed, board } = this.#parts;
    if (!placer.isIdle || feed.download || !board.canvas) return;
    const reasons = this.waiting.map((it) => this.#whyDrop(it));
    const [why, count] = [reasons.find(Boolean), reasons.filter(Boolean).length];
    if (why) {
      this.waiting = this.waiting.filter((_, index) => !reasons[index]);
      this.#cx.toast(t("queue.dropped", { why, count }));
    }
    if (!this.length || placer.mustWait || this.#cx.now() < this.#retryAt) return;
    [this.#sent, ...this.waiting] = this.waiting;
    placer.place(this.#sent.pixel, (outcome) => this.#handleAnswer(outcome));
  }

  /** @param {Outcome} outcome */
  #handleAnswer(outcome) {
    const [sent, refusal] = [this.#sent, refusalIn(outcome)];
    this.#sent = null;
    if (outcome === "Unchanged") this.#cx.toast(t("place.unchanged"));
    if (!refusal) return this.#advance();
    const isReplaced = sent && this.colorAt(sent.pixel) !== undefined;
    if (sent && !isReplaced && ["Locked", "Paused", "Storage"].includes(refusal.reason))
      this.waiting = [sent, ...this.waiting];
    if (refusal.reason === "Storage") this.#retryAt = this.#cx.now() + RETRY_MS;
    if (refusal.reason !== "Locked") this.#cx.toast(explain(refusal));
  }

  /** @param {(queued: Queued) => boolean} isCancelled */
  #cancel(isCancelled) {
    const count = this.waiting.filter(isCancelled).length;
    if (this.#sent && isCancelled(this.#sent)) this.#sent = null;
    this.waiting = this.waiting.filter((it) => !isCancelled(it));
    if (count) this.#cx.toast(t("queue.cancelled", { count }));
  }

  /** @param {Queued} queued */
  #whyDrop({ pixel, over, round }) {
    const { board } = this.#parts;
    if (round !== board.round) return t("refusal.OtherRound");
    const isAsSeen = over.includes(board.canvas?.get(pixel));
    return this.whyNot(pixel) || (isAsSeen ? "" : t("queue.paintedSince", this.#describe(pixel)));
  }

  /**
   * The colour that a pixel will have once the one that is on its way has arrived.
   * @param {Point} point
   */
  #comingColor(point) {
    const { placer, board } = this.#parts;
    return isSamePoint(placer.sending, point) ? placer.sending?.color : board.canvas?.get(point);
  }

  /** @param {Pixel} pixel */
  #describe(pixel) {
    return { where: coordinates(pixel), color: colorName(this.#parts.board.palette[pixel.color]) };
  }
}
