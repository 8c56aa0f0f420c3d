// The template that the player copies, and how much of it is right.

/** @import { Pixel } from "../generated/messages" */
/** @import { Board } from "./board.js" */
/** @import { Context } from "./types" */
import { Picture } from "./picture.js";
import { t } from "./text.js";

export class Templates {
  isHidden = false;
  right = 0;
  total = 0;
  /** @type {Picture | null} */
  #shared = null;
  /** @type {Picture | null} */
  #own = null;
  #cx;
  #board;

  /**
   * @param {Context} cx
   * @param {Board} board
   */
  constructor(cx, board) {
    this.#cx = cx;
    this.#board = board;
    const stored = cx.tabStore.get(this.#key);
    if (stored) this.#own = new Picture(stored, Uint8Array.from(stored.cells));
  }

  /** The player's own takes the place of the host's. */
  get current() {
    return this.#own ?? this.#shared;
  }

  get own() {
    return this.#own;
  }

  get isComplete() {
    return this.right === this.total;
  }

  /** @param {Picture | null} template */
  setOwn(template) {
    this.#own = template;
    this.isHidden = false;
    this.recount();
  }

  /** Keeps the player's own over a reload. */
  storeOwn() {
    const own = this.#own && { ...this.#own, cells: [...this.#own.cells] };
    this.#cx.tabStore.set(this.#key, own);
  }

  /** @param {Picture | null} template */
  setShared(template) {
    this.#shared = template;
    this.recount();
  }

  recount() {
    this.right = this.total = 0;
    for (const wanted of this.current?.pixels() ?? []) {
      this.total += 1;
      if (this.#board.canvas?.get(wanted) === wanted.color) this.right += 1;
    }
  }

  /**
   * @param {Pixel} pixel
   * @param {number} replaced The colour that was there.
   */
  handlePixel(pixel, replaced) {
    const [wanted, wasComplete] = [this.current?.get(pixel), this.isComplete];
    this.right += Number(pixel.color === wanted) - Number(replaced === wanted);
    if (this.isComplete && !wasComplete) this.#cx.toast(t("template.complete"));
  }

  /**
   * A pixel that the canvas has wrong, picked at random so that players spread out.
   * @param {(pixel: Pixel) => boolean} isFree
   */
  findWrong(isFree) {
    const start = Math.floor(Math.random() * (this.current?.cells.length ?? 0));
    for (const wanted of this.current?.pixels(start) ?? [])
      if (wanted.color !== this.#board.canvas?.get(wanted) && isFree(wanted)) return wanted;
    return null;
  }

  get #key() {
    return `${this.#board.key} template`;
  }
}
