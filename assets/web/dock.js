// Choosing a pixel and a colour, and placing.

/** @import { Point } from "./types" */
/** @import { Session } from "./session.js" */
/** @import { View } from "./view.js" */
import { byId, countdown, make, say } from "./dom.js";
import { css } from "./picture.js";

const ARMED_MS = 3000;
/** The server forgets an intent after 10 s. A selection that is left alone stops being one. */
const INTENT_MS = 8000;
/** @type {Record<string, number[]>} */
const STEPS = {
  a: [-1, 0],
  d: [1, 0],
  w: [0, -1],
  s: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Dock {
  /** @type {Point | null} */
  selected = null;
  color = 0;
  showsTemplate = true;
  #armedUntil = 0;
  #intendsUntil = 0;
  /** The canvas whose palette is shown. */
  #key = "";

  /**
   * @param {Session} session
   * @param {View} view
   */
  constructor(session, view) {
    this.session = session;
    this.view = view;
    byId("place").onclick = () => this.#place();
    byId("undo").onclick = () => session.request();
    byId("template").onclick = () => (this.showsTemplate = !this.showsTemplate);
    byId("next").onclick = () => this.#goToWrongPixel();
  }

  get isArmed() {
    return Date.now() < this.#armedUntil;
  }

  get intent() {
    return Date.now() < this.#intendsUntil ? this.selected : null;
  }

  /** @param {Point | null} pixel */
  select(pixel) {
    this.selected =
      pixel && this.session.canvas?.get(pixel) !== undefined ? { x: pixel.x, y: pixel.y } : null;
    [this.#armedUntil, this.#intendsUntil] = [0, Date.now() + INTENT_MS];
  }

  /**
   * The keys are those of the terminal. Returns whether this was one.
   * @param {KeyboardEvent} event
   */
  handleKey({ key, shiftKey, repeat }) {
    const step = STEPS[key] ?? STEPS[key.toLowerCase()];
    if (step && key.startsWith("Arrow") && !shiftKey) this.#stepColor(step);
    else if (step) this.#stepCursor(step);
    else if (key === "Enter") this.#pressEnter(repeat);
    else if (key === "Escape") this.select(null);
    else if (key === "u") this.session.request();
    else if (key === "n") this.#goToWrongPixel();
    else return false;
    return true;
  }

  render() {
    const { session } = this;
    if (this.#key !== session.key) this.#buildPalette();
    byId("dock").hidden = !session.identity || session.isStandaloneQuiz || session.isOver;
    if (!session.key) return;
    [...byId("palette").children].forEach((swatch, index) =>
      swatch.setAttribute("aria-pressed", String(index === this.color)),
    );
    byId("chip").style.background = css(session.palette[this.color]);
    byId("undo").hidden = Date.now() >= session.undoUntil;
    say("story", session.toast || this.#story());
    say("template", session.template ? (this.showsTemplate ? "Hide template" : "Template") : "");
    say("next", session.template && this.showsTemplate && session.name ? "Next pixel" : "");
    this.#renderButton();
  }

  #renderButton() {
    const { turns, settings, palette } = this.session;
    const [button, obstacle, color] = [byId("place"), this.#obstacle(), palette[this.color].name];
    const action = this.isArmed ? `Enter again to place ${color}` : `Place ${color}`;
    const bank = settings.bank > 1 ? ` · ${turns.banked}/${settings.bank}` : "";
    say(
      "place-text",
      `${obstacle ? `${obstacle} · ${color}` : action}${bank}${turns.bonus ? ` · ★ ${turns.bonus} bonus` : ""}`,
    );
    button.toggleAttribute("disabled", obstacle !== "");
    button.dataset.tone = obstacle ? "plain" : this.isArmed ? "warning" : "good";
    button.style.setProperty(
      "--earned",
      `${turns.banked ? 0 : 100 - (100 * turns.nextMs) / settings.cooldown_ms}%`,
    );
  }

  /** Why no pixel can be placed now, if there is a reason. */
  #obstacle() {
    const { name, pending, conditions, turns } = this.session;
    if (!name) return "Not playing";
    if (conditions.paused) return "Paused";
    if (pending) return "Sending";
    if (!turns.banked && !turns.bonus) return `Locked ${countdown(turns.nextMs)}`;
    if (!this.selected) return "Pick a pixel";
    return this.session.isProtected(this.selected) ? "Protected" : "";
  }

  #story() {
    const { canvas, inspected, palette } = this.session;
    const color = this.selected && canvas?.get(this.selected);
    if (!this.selected || typeof color !== "number")
      return "Tap a pixel. Drag or pinch to look around.";
    const { x, y } = this.selected;
    const story = `${x},${y} is ${palette[color].name}`;
    if (!inspected?.author || inspected.pixel.x !== x || inspected.pixel.y !== y) return story;
    const minutes = Math.floor((inspected.author.age_ms + Date.now() - inspected.at) / 60000);
    const age =
      minutes < 1
        ? "just now"
        : minutes < 60
          ? `${minutes}m ago`
          : `${Math.floor(minutes / 60)}h ago`;
    return `${story}, by ${inspected.author.name} ${age}`;
  }

  #buildPalette() {
    const { palette, key } = this.session;
    const swatches = palette.map((swatch, index) => {
      const button = Object.assign(make("button", ""), {
        title: swatch.name,
        ariaLabel: swatch.name,
        onclick: () => this.#choose(index),
      });
      button.style.background = css(swatch);
      return button;
    });
    byId("palette").replaceChildren(...swatches);
    const darkness = palette.map(({ rgb }) => -rgb[0] - rgb[1] - rgb[2]);
    const red = palette.findIndex(({ name }) => name === "red");
    [this.#key, this.selected, this.color] = [
      key,
      null,
      red >= 0 ? red : darkness.indexOf(Math.max(...darkness)),
    ];
  }

  /** @param {number} color */
  #choose(color) {
    [this.color, this.#armedUntil] = [color, 0];
    byId("palette").children[color].scrollIntoView({ block: "nearest" });
  }

  /** @param {number[]} step */
  #stepColor([right, down]) {
    const swatches = /** @type {HTMLElement[]} */ ([...byId("palette").children]);
    const columns = swatches.filter((swatch) => swatch.offsetTop === swatches[0].offsetTop).length;
    this.#choose((this.color + right + down * columns + swatches.length) % swatches.length);
  }

  /** @param {number[]} step */
  #stepCursor([right, down]) {
    const { x, y } = this.selected ?? {
      x: Math.floor(this.view.center.x),
      y: Math.floor(this.view.center.y),
    };
    const pixel = { x: x + right, y: y + down };
    if (this.session.canvas?.get(pixel) === undefined) return;
    this.select(pixel);
    this.view.reveal(pixel);
  }

  /** @param {boolean} isHeld A key that is held down places nothing. */
  #pressEnter(isHeld) {
    if (isHeld) return;
    if (this.isArmed) return this.#place();
    this.#stepCursor([0, 0]);
    if (!this.#obstacle()) this.#armedUntil = Date.now() + ARMED_MS;
  }

  #place() {
    if (this.selected && !this.#obstacle())
      this.session.request({ ...this.selected, color: this.color });
    this.#armedUntil = this.#intendsUntil = 0;
  }

  #goToWrongPixel() {
    const { template, canvas, intents } = this.session;
    if (!template || !canvas) return;
    const isFree = (/** @type {Point} */ pixel) =>
      !this.session.isProtected(pixel) &&
      !intents.some(({ at }) => at.x === pixel.x && at.y === pixel.y);
    const wanted = template.findWrong(canvas, isFree);
    if (!wanted) {
      this.session.toast = "No pixel of the template is left for you";
      return;
    }
    this.#choose(wanted.color);
    this.select(wanted);
    this.view.reveal(wanted);
  }
}
