// The template that the player copies, and how much of it is right.

/** @import { Pixel } from "../generated/messages" */
/** @import { Board } from "./board.js" */
/** @import { Context } from "./types" */
import { Picture } from "./picture.js";
import { t } from "./text.js";

/** One canvas's at a time, so that templates never fill the storage that identities need. */
const STORED_KEY = "termplace template";
/** Cells are stored as the characters from this one on, which JSON does not escape. */
const FIRST_CHARACTER = 0x100;

export class Templates {
  /** What the player's own is sized from. @type {Picture | null} */
  original = null;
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
    const stored = cx.browserStore.get(STORED_KEY);
    if (stored?.canvas === board.key)
      [this.#own, this.original] = [stored.own, stored.original].map(unpacked);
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

  /** Keeps the player's own for other tabs and later visits. */
  storeOwn() {
    const [canvas, own, original] = [this.#board.key, this.#own, this.original ?? this.#own];
    const stored = own && original && { canvas, own: packed(own), original: packed(original) };
    if (!this.#cx.browserStore.set(STORED_KEY, stored) && own)
      this.#cx.toast(t("template.notKept"));
  }

  /** @param {Picture | null} template */
  setShared(template) {
    if (template && this.#own) this.#cx.toast(t("template.hostShares"));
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
   * Pixels that the canvas has wrong. In the host's they start at random, so that players spread out.
   * @param {number} most
   * @param {(pixel: Pixel) => boolean} isFree
   */
  findWrong(most, isFree) {
    const start = this.#own ? 0 : Math.floor(Math.random() * (this.current?.cells.length ?? 0));
    const found = [];
    for (const wanted of this.current?.pixels(start) ?? []) {
      if (found.length === most) break;
      if (wanted.color !== this.#board.canvas?.get(wanted) && isFree(wanted)) found.push(wanted);
    }
    return found;
  }
}

/** @param {Picture} picture */
function packed({ corner, width, height, cells }) {
  const text = Array.from(cells, (cell) => String.fromCharCode(FIRST_CHARACTER + cell)).join("");
  return { corner, width, height, text };
}

/** @param {ReturnType<typeof packed>} stored */
function unpacked(stored) {
  return new Picture(
    stored,
    Uint8Array.from(stored.text, (it) => it.charCodeAt(0) - FIRST_CHARACTER),
  );
}
