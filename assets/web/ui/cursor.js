// The pixel and the colour that the player has chosen.

/** @import { Position as Point, Swatch } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
/** @import { View } from "./view.js" */
import { ARMED_MS, INTENT_MS } from "../generated/constants.js";
import { colorName, coordinates, t } from "../session/text.js";
import { FINGER_TARGET } from "./gestures.js";
import { SMALLEST_TARGET } from "./view.js";

export class Cursor {
  /** @type {Point | null} */
  selected = null;
  /** The pixel under a mouse. @type {Point | null} */
  hovered = null;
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
    const { queue, cx } = this.#session;
    const aim = queue.waiting[0]?.pixel ?? (cx.now() < this.#intendsUntil ? this.selected : null);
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
  hover(point) {
    this.hovered = this.#onCanvas(point);
  }

  /** @param {Point | null} point */
  select(point) {
    const { player, cx } = this.#session;
    this.selected = this.#onCanvas(point);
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
    this.#session.cx.toast(
      t("pixel.colorTaken", { color: colorName(this.#session.board.palette[color]) }),
    );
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
    if (this.pixel) this.#session.queue.add([this.pixel]);
    this.#armedUntil = this.#intendsUntil = 0;
  }

  /** Goes to a wrong pixel of the template. Returns whether there was one. */
  goToWrongPixel() {
    const [wanted] = this.#findWrong(1);
    if (!wanted) return false;
    this.choose(wanted.color);
    this.select(wanted);
    this.#view.reveal(wanted, FINGER_TARGET);
    return true;
  }

  /** Queues as much of the template as there is room for. */
  queueWrongPixels() {
    const { queue, cx } = this.#session;
    const [{ room }, wanted] = [queue, this.#findWrong(queue.room + 1)];
    if (wanted.length) queue.add(wanted.slice(0, room));
    if (wanted.length > room) cx.toast(t("template.partly"));
  }

  /**
   * Wrong pixels of the template that nobody has taken. If there are none, it says why.
   * @param {number} most
   */
  #findWrong(most) {
    const { templates, subscriptions, queue, cx } = this.#session;
    const aims = subscriptions.intents.map((it) => it.position);
    const taken = new Set([...aims, ...queue.waiting.map((it) => it.pixel)].map(coordinates));
    const wrong = templates.findWrong(
      most,
      (it) => !taken.has(coordinates(it)) && !queue.whyNot(it),
    );
    if (wrong.length) templates.isHidden = false;
    else if (!templates.current) cx.toast(t("template.none"));
    else if (templates.isComplete) cx.toast(t("template.complete"));
    else cx.toast(t("template.taken", { count: templates.total - templates.right }));
    return wrong;
  }

  /** @param {Point | null} point */
  #onCanvas(point) {
    const isOnCanvas = point && this.#session.board.canvas?.get(point) !== undefined;
    return isOnCanvas ? { x: point.x, y: point.y } : null;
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
