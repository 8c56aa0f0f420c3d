// The pixel and the colour that the player has chosen.

/** @import { Position as Point, Swatch } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
/** @import { View } from "./view.js" */
import { ARMED_MS, INTENT_MS } from "../generated/constants.js";
import { isSamePoint } from "../session/geometry.js";
import { grouped } from "../session/text.js";
import { FINGER_TARGET } from "./gestures.js";
import { SMALLEST_TARGET } from "./view.js";

export class Cursor {
  /** @type {Point | null} */
  selected = null;
  color = 0;
  #armedUntil = 0;
  #intendsUntil = 0;
  #session;
  #view;

  /**
   * @param {Session} session
   * @param {View} view
   */
  constructor(session, view) {
    this.#session = session;
    this.#view = view;
  }

  get isArmed() {
    return this.#session.cx.now() < this.#armedUntil;
  }

  /** What placing now would paint. */
  get pixel() {
    return this.selected && { ...this.selected, color: this.color };
  }

  /** Where others see the player aiming. */
  get intent() {
    const { placer, cx } = this.#session;
    const aim = placer.queued ?? (cx.now() < this.#intendsUntil ? this.selected : null);
    return aim && { x: aim.x, y: aim.y };
  }

  handleNewBoard() {
    const { board, cx } = this.#session;
    const stored = cx.tabStore.get(`${board.key} color`);
    this.selected = null;
    this.color = board.palette[stored] ? stored : firstColor(board.palette);
  }

  /** The host can take back the canvas's growth. */
  dropIfOffCanvas() {
    const { canvas } = this.#session.board;
    if (this.selected && canvas && canvas.get(this.selected) === undefined) this.select(null);
  }

  /** @param {Point | null} point */
  select(point) {
    const { board, player, cx } = this.#session;
    const isOnCanvas = point && board.canvas?.get(point) !== undefined;
    this.selected = isOnCanvas ? { x: point.x, y: point.y } : null;
    this.#armedUntil = 0;
    this.#intendsUntil = cx.now() + player.turns.lockMs + INTENT_MS;
  }

  /** @param {number} color */
  choose(color) {
    const { board, cx } = this.#session;
    this.color = color;
    this.#armedUntil = 0;
    cx.tabStore.set(`${board.key} color`, color);
  }

  /** @param {Point | null} point */
  takeColorOf(point) {
    const color = point && this.#session.board.canvas?.get(point);
    if (typeof color !== "number") return;
    this.choose(color);
    this.#session.cx.toast(`Your colour is now ${this.#session.board.palette[color].name}`);
  }

  /** @param {Point} step */
  move(step) {
    const from = this.selected ?? this.#view.middle;
    const to = { x: from.x + step.x, y: from.y + step.y };
    if (this.#session.board.canvas?.get(to) === undefined) return;
    this.select(to);
    this.#view.reveal(to, SMALLEST_TARGET);
  }

  /** The first Enter arms the pixel, and the second places it. */
  pressEnter() {
    if (this.isArmed) return this.place();
    this.move({ x: 0, y: 0 });
    this.#armedUntil = this.#session.cx.now() + ARMED_MS;
  }

  place() {
    if (this.pixel) this.#session.placer.place(this.pixel);
    this.#armedUntil = this.#intendsUntil = 0;
  }

  /** Goes to a wrong pixel of the template that nobody has taken. Returns whether there was one. */
  goToWrongPixel() {
    const { templates, subscriptions, placer, board, cx } = this.#session;
    const taken = [
      placer.queued,
      placer.sending,
      ...subscriptions.intents.map((it) => it.position),
    ];
    const wanted = templates.findWrong(
      (point) => !board.isProtected(point) && !taken.some((other) => isSamePoint(other, point)),
    );
    if (wanted) {
      templates.isHidden = false;
      this.choose(wanted.color);
      this.select(wanted);
      this.#view.reveal(wanted, FINGER_TARGET);
    } else if (!templates.current) cx.toast("There is no template; i makes one from a picture");
    else if (templates.isComplete) cx.toast("The template is complete!");
    else cx.toast(`Only ${grouped(templates.total - templates.right)} left, taken or protected`);
    return wanted !== null;
  }
}

/**
 * Red, or else the darkest.
 * @param {Swatch[]} palette
 */
function firstColor(palette) {
  const red = palette.findIndex(({ name }) => name === "red");
  const lightness = palette.map(({ rgb }) => rgb[0] + rgb[1] + rgb[2]);
  return red >= 0 ? red : lightness.indexOf(Math.min(...lightness));
}
