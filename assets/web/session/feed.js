// The canvas and the host's template as they arrive, and where to go on after a lost connection.

/** @import { Pixel, Resume } from "../generated/messages" */
/** @import { Board } from "./board.js" */
/** @import { Subscriptions } from "./subscriptions.js" */
/** @import { Templates } from "./templates.js" */
/** @import { Context } from "./types" */
import { Download } from "./download.js";

export class Feed {
  /** Whoever shows pixels as they land. @type {(pixel: Pixel) => void} */
  onPixel = () => {};
  /** Until the canvas has arrived whole. @type {Download | null} */
  download = null;
  /** It is kept when it is whole, so that it need not come again. @type {Download | null} */
  #templateDownload = null;
  /** Whether the shared template is from an earlier connection. */
  #isTemplateOld = false;
  /** How far the canvas has come in the history. @type {Resume | null} */
  #reached = null;
  #run = 0;
  #cx;
  #parts;

  /**
   * @param {Context} cx
   * @param {{ board: Board, templates: Templates, subscriptions: Subscriptions }} parts
   */
  constructor(cx, parts) {
    this.#cx = cx;
    this.#parts = parts;
  }

  /** @param {number} run The server's. */
  handleConnected(run) {
    this.#run = run;
    this.#isTemplateOld = true;
    for (const held of [this.download, this.#templateDownload]) {
      const is_template = held !== this.download;
      if (held) this.#cx.send({ Holds: { tag: held.tag, bytes: held.bytes, is_template } });
    }
    this.#cx.send({ Follow: { resume: this.#reached } });
  }

  handleDisconnected() {
    if (this.download) this.download.isRunning = false;
  }

  /** A template is announced ahead of the canvas, if there is one. */
  handleCanvasFollows() {
    if (this.#isTemplateOld) this.#parts.templates.setShared(null);
    this.#isTemplateOld = false;
  }

  /** @param {{ bytes: number, is_template: boolean, tag: number, from: number }} announced */
  handleDownload(announced) {
    if (announced.is_template) {
      this.#templateDownload = new Download(announced, this.#templateDownload);
      this.#isTemplateOld = false;
    } else {
      [this.download, this.#reached] = [new Download(announced, this.download), null];
      this.handleCanvasFollows();
    }
  }

  /**
   * The next message has to wait until this is done.
   * @param {{ bytes: Uint8Array, is_template: boolean }} piece
   */
  async handlePiece({ bytes, is_template }) {
    const { board, templates, subscriptions } = this.#parts;
    const download = is_template ? this.#templateDownload : this.download;
    if (!download?.add(bytes)) return;
    const { picture = null, position = 0 } = (await download.finish()) ?? {};
    if (is_template) return templates.setShared(picture);
    [this.download, this.#reached, board.canvas] = [null, { run: this.#run, position }, picture];
    subscriptions.handleRepainted();
    templates.recount();
  }

  /** @param {Pixel} pixel */
  handlePixel(pixel) {
    const { board, templates, subscriptions } = this.#parts;
    const replaced = board.canvas?.get(pixel);
    board.canvas?.set(pixel);
    this.download?.newerPixels.push(pixel);
    if (this.#reached) this.#reached.position++;
    this.onPixel(pixel);
    subscriptions.handleRepainted(pixel);
    if (replaced !== undefined) templates.handlePixel(pixel, replaced);
  }
}
