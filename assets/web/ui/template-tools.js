// Making a template from a picture on the device, and sizing and moving it. It takes the palette's place.

/** @import { Position as Point } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
/** @import { Phrase } from "../session/types" */
/** @import { Cursor } from "./cursor.js" */
/** @import { Drag } from "./gestures.js" */
/** @import { View } from "./view.js" */
import { CLEAR, TEMPLATE_PIXELS } from "../generated/constants.js";
import { clamp, contains } from "../session/geometry.js";
import { Picture } from "../session/picture.js";
import { coordinates, t } from "../session/text.js";
import { blankBitmap } from "./bitmap.js";
import { byId, enable, fitText, inputById, say } from "./dom.js";
import { SourceImage } from "./image.js";
import { markRearranged } from "./taps.js";

/** A larger picture is sampled down to this as it is read. */
const LARGEST_SIDE = Math.sqrt(TEMPLATE_PIXELS);
/** A picture up to this size is taken to be meant pixel for pixel. */
const SPRITE_SIDE = 64;
/** A larger one that has no grid starts at this size, which a few players can paint. */
const FIRST_SIDE = 32;
/** After a reload, a template can be made this large again, or as large as it is. */
const KEPT_SIDE = 256;
/** The slider makes pixel art at most this many times as large, so that it can hit each size. */
const MOST_ENLARGEMENT = 8;

export class TemplateTools {
  isOpen = false;
  /** @type {SourceImage | null} */
  #source = null;
  /** @type {Phrase} */
  #problem = "";
  #slider = inputById("template-side");
  #session;
  #view;

  /**
   * @param {Session} session
   * @param {View} view
   * @param {Cursor} cursor
   */
  constructor(session, view, cursor) {
    this.#session = session;
    this.#view = view;
    const chooser = inputById("picture-file");
    byId("choose-picture").onclick = () => chooser.click();
    chooser.onchange = async () => {
      if (chooser.files?.length) await this.#load(chooser.files[0]);
      chooser.value = "";
    };
    this.#slider.oninput = () => this.#resize(this.#slider.valueAsNumber);
    this.#slider.onchange = () => this.#keep();
    byId("hide-template").onclick = () =>
      (session.templates.isHidden = !session.templates.isHidden);
    byId("remove-template").onclick = () => {
      [this.#source, this.#problem] = [null, ""];
      session.templates.setOwn(null);
      this.#keep();
    };
    byId("close-template").onclick = () => this.close();
    byId("paint-template").onclick = () => {
      this.close();
      cursor.queueWrongPixels();
    };
  }

  /** Whether the canvas's taps and keys move the template. */
  get isMoving() {
    return this.isOpen && this.#session.templates.own !== null;
  }

  handleNewBoard() {
    this.#source = null;
    this.close();
  }

  open() {
    const { templates, board } = this.#session;
    [this.isOpen, this.#problem] = [true, ""];
    if (!this.#source && templates.own && templates.original) {
      this.#source = SourceImage.of(templates.original, board.palette);
      this.#slider.max = String(sideOf(this.#source));
      this.#slider.valueAsNumber = sideOf(templates.own);
    }
    if (templates.current) this.#view.frame(templates.current);
    markRearranged();
  }

  close() {
    if (this.isOpen) markRearranged();
    this.isOpen = false;
  }

  /** @param {Point} middle */
  moveTo(middle) {
    this.#place(middle);
    this.#keep();
  }

  /** @param {Point} step */
  moveBy({ x, y }) {
    this.moveTo({ x: this.#middle.x + x, y: this.#middle.y + y });
  }

  /**
   * A finger on the template drags it, and a second one sizes it.
   * @param {Point} pixel
   * @returns {Drag | null}
   */
  grab(pixel) {
    const [{ own }, start] = [this.#session.templates, this.#middle];
    if (!own || !this.isOpen || !contains(own, pixel)) return null;
    let [side, isPinched] = [sideOf(own), false];
    return {
      moveTo: ({ x, y }) =>
        isPinched || this.#place({ x: start.x + x - pixel.x, y: start.y + y - pixel.y }),
      pinch: (factor) => {
        const before = this.#slider.valueAsNumber;
        [side, isPinched] = [side * factor, true];
        this.#slider.valueAsNumber = Math.round(side);
        if (this.#slider.valueAsNumber !== before) this.#resize(this.#slider.valueAsNumber);
      },
      end: () => this.#keep(),
    };
  }

  render() {
    const { own, current, isHidden } = this.#session.templates;
    byId("template-tools").hidden = !this.isOpen;
    const hint = own
      ? t("template.move", { where: coordinates(own.corner) })
      : t(current ? "template.chooseInstead" : "template.choose");
    say("template-hint", this.#problem || hint);
    fitText(byId("template-hint"));
    byId("template-hint").classList.toggle("problem", this.#problem !== "");
    byId("choose-picture").dataset.tone = current ? "" : "good";
    byId("paint-template").dataset.tone = current ? "good" : "";
    say("template-size", own ? `${own.width}×${own.height}` : "");
    say("hide-template", t(isHidden ? "template.show" : "template.hide"));
    for (const id of ["template-side", "remove-template"]) enable(id, own);
    for (const id of ["hide-template", "paint-template"]) enable(id, current);
  }

  /** @param {File} file */
  async #load(file) {
    const { board, templates } = this.#session;
    const source = await read(file).catch(() => null);
    this.#problem = source ? "" : t("template.unreadable");
    if (!source || !board.canvas) return;
    const ratio = Math.min(
      1,
      board.canvas.width / source.width,
      board.canvas.height / source.height,
    );
    const largest = Math.max(1, Math.floor(ratio * sideOf(source) + 1e-6));
    const grid = sideOf(source) > SPRITE_SIDE ? source.findGrid() : source;
    this.#source = source;
    this.#slider.max = String(Math.min(largest, grid ? MOST_ENLARGEMENT * sideOf(grid) : largest));
    this.#slider.valueAsNumber = grid ? sideOf(grid) : FIRST_SIDE;
    templates.original = null;
    this.#resize(this.#slider.valueAsNumber);
    this.#keep();
    if (templates.own) this.#view.frame(templates.own);
  }

  /** @param {number} side */
  #resize(side) {
    const image = this.#scaled(side);
    if (!image) return;
    const isEmpty = image.cells.every((cell) => cell === CLEAR);
    this.#problem = isEmpty
      ? t("template.transparent", { size: `${image.width}×${image.height}` })
      : "";
    if (!isEmpty) this.#place(this.#middle, image);
  }

  /** @param {number} side The longer one. */
  #scaled(side) {
    const source = this.#source;
    if (!source) return null;
    const [width, height] = [source.width, source.height].map((length) =>
      Math.max(1, Math.round((length * side) / sideOf(source))),
    );
    const cells = source.toCells(width, height, this.#session.board.palette);
    return new Picture({ corner: { x: 0, y: 0 }, width, height }, cells);
  }

  #keep() {
    const { templates } = this.#session;
    templates.original ??= this.#scaled(Math.min(KEPT_SIDE, Number(this.#slider.max)));
    if (templates.own && templates.original && sideOf(templates.own) > sideOf(templates.original))
      templates.original = templates.own;
    templates.storeOwn();
  }

  get #middle() {
    const { own } = this.#session.templates;
    if (!own) return this.#view.middle;
    return { x: own.corner.x + (own.width >> 1), y: own.corner.y + (own.height >> 1) };
  }

  /**
   * Makes an image the player's template, as near to a place as the canvas's edges allow.
   * @param {Point} middle
   */
  #place(middle, image = this.#session.templates.own) {
    const { board, templates } = this.#session;
    if (!board.canvas || !image) return;
    const { width, height, cells } = image;
    const corner = {
      x: clamp(middle.x - (width >> 1), 0, board.canvas.width - width),
      y: clamp(middle.y - (height >> 1), 0, board.canvas.height - height),
    };
    templates.setOwn(new Picture({ corner, width, height }, cells));
  }
}

/** @param {{ width: number, height: number }} size */
function sideOf({ width, height }) {
  return Math.max(width, height);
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
