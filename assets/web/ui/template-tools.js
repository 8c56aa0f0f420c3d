// Making a template from a picture on the device, and sizing and moving it. It takes the dock's place.

/** @import { Position as Point } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
/** @import { View } from "./view.js" */
import { CLEAR, TEMPLATE_PIXELS } from "../generated/constants.js";
import { clamp } from "../session/geometry.js";
import { Picture } from "../session/picture.js";
import { coordinates, t } from "../session/text.js";
import { blankBitmap } from "./bitmap.js";
import { byId, enable, inputById, say } from "./dom.js";
import { SourceImage } from "./image.js";
import { markRearranged } from "./taps.js";

/** A larger picture is sampled down to this as it is read. */
const LARGEST_SIDE = Math.sqrt(TEMPLATE_PIXELS);

export class TemplateTools {
  isOpen = false;
  /** The picture, which a reload does not keep. @type {SourceImage | null} */
  #source = null;
  #problem = "";
  #slider = inputById("template-side");
  #session;
  #view;

  /**
   * @param {Session} session
   * @param {View} view
   */
  constructor(session, view) {
    this.#session = session;
    this.#view = view;
    const chooser = inputById("picture-file");
    byId("choose-picture").onclick = () => chooser.click();
    chooser.onchange = async () => {
      if (chooser.files?.length) await this.#load(chooser.files[0]);
      chooser.value = "";
    };
    this.#slider.onchange = () => this.#resize();
    byId("hide-template").onclick = () =>
      (session.templates.isHidden = !session.templates.isHidden);
    byId("remove-template").onclick = () => {
      this.#source = null;
      this.#problem = "";
      session.templates.setOwn(null);
    };
    byId("close-template").onclick = () => this.close();
  }

  /** Whether the canvas's taps and keys move the template. */
  get isMoving() {
    return this.isOpen && this.#session.templates.own !== null;
  }

  open() {
    this.isOpen = true;
    this.#problem = "";
    markRearranged();
  }

  close() {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.#session.templates.storeOwn();
    markRearranged();
  }

  /** @param {Point} middle */
  moveTo(middle) {
    const { own } = this.#session.templates;
    if (own) this.#show(own, middle);
  }

  /** @param {Point} step */
  moveBy({ x, y }) {
    this.moveTo({ x: this.#middle.x + x, y: this.#middle.y + y });
  }

  render() {
    const { own, current, isHidden } = this.#session.templates;
    byId("template-tools").hidden = !this.isOpen;
    const hint = own
      ? t("template.move", { where: coordinates(own.corner) })
      : t(current ? "template.chooseInstead" : "template.choose");
    say("template-hint", this.#problem || hint);
    byId("template-hint").classList.toggle("problem", this.#problem !== "");
    const { width, height } = this.#source ? this.#size(this.#source) : (own ?? {});
    say("template-size", own ? `${width}×${height}` : "Size");
    say("hide-template", isHidden ? "Show" : "Hide");
    enable("template-side", own && this.#source);
    enable("hide-template", current);
    enable("remove-template", own);
  }

  /** @param {File} file */
  async #load(file) {
    const { canvas } = this.#session.board;
    const source = await read(file).catch(() => null);
    this.#problem = source ? "" : "That file is no picture that this browser can read.";
    if (!source || !canvas) return;
    const ratio = Math.min(1, canvas.width / source.width, canvas.height / source.height);
    const side = Math.max(1, Math.floor(ratio * Math.max(source.width, source.height) + 1e-6));
    this.#source = source;
    Object.assign(this.#slider, { max: side, value: side });
    this.#resize();
    const { width, height } = this.#view.area;
    this.#view.isFitted ||= side > Math.min(width, height);
  }

  #resize() {
    if (!this.#source) return;
    const { width, height } = this.#size(this.#source);
    const cells = this.#source.toCells(width, height, this.#session.board.palette);
    const isEmpty = cells.every((cell) => cell === CLEAR);
    this.#problem = isEmpty ? `At ${width}×${height} the picture is transparent all over.` : "";
    if (!isEmpty) this.#show({ width, height, cells }, this.#middle);
  }

  /**
   * The size that the slider is at.
   * @param {SourceImage} source
   */
  #size(source) {
    const ratio = this.#slider.valueAsNumber / Math.max(source.width, source.height);
    const scaled = (/** @type {number} */ side) => Math.max(1, Math.round(side * ratio));
    return { width: scaled(source.width), height: scaled(source.height) };
  }

  get #middle() {
    const { own } = this.#session.templates;
    if (!own) return this.#view.middle;
    return { x: own.corner.x + (own.width >> 1), y: own.corner.y + (own.height >> 1) };
  }

  /**
   * Makes it the player's template, as near to a place as the canvas's edges allow.
   * @param {{ width: number, height: number, cells: Uint8Array }} image
   * @param {Point} middle
   */
  #show({ width, height, cells }, middle) {
    const { board, templates } = this.#session;
    if (!board.canvas) return;
    const corner = {
      x: clamp(middle.x - (width >> 1), 0, board.canvas.width - width),
      y: clamp(middle.y - (height >> 1), 0, board.canvas.height - height),
    };
    templates.setOwn(new Picture({ corner, width, height }, cells));
  }
}

/** @param {File} file */
async function read(file) {
  const bitmap = await createImageBitmap(file);
  const ratio = Math.min(1, LARGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) =>
    Math.max(1, Math.round(side * ratio)),
  );
  const brush = blankBitmap(width, height);
  // Smoothing would give flat art new colours along its edges.
  brush.imageSmoothingEnabled = false;
  brush.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return new SourceImage(brush.getImageData(0, 0, width, height));
}
