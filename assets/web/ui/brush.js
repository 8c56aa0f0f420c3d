// The brush, which turns drags and keys into strokes, lines and boxes. A stroke is queued when it ends.

/** @import { Position as Point } from "../generated/messages" */
/** @import { Drag } from "./gestures.js" */
/** @import { Page } from "./page.js" */
import { boxBetween, lineBetween } from "../session/geometry.js";
import { coordinates, t } from "../session/text.js";
import { byId } from "./dom.js";
import { FINGER_TARGET } from "./gestures.js";

const TOOLS = /** @type {const} */ (["pen", "line", "box", "filled"]);
/** No queue has room for a larger box, and its outline is shown in its place. */
const LARGEST_BOX = 1 << 14;

export class Brush {
  /** `null` while the brush is off. @type {(typeof TOOLS)[number] | null} */
  tool = null;
  /** The pixels of the stroke under way. It is replaced, and never changed. @type {Point[]} */
  stroke = [];
  /** Where the shape starts, or where the pen is. @type {Point | null} */
  #anchor = null;
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    byId("brush").onclick = () => {
      this.#take(this.tool ? null : "pen");
      if (this.tool && matchMedia("(pointer: coarse)").matches) this.#prepareForFingers();
    };
    for (const tool of TOOLS) byId(`tool-${tool}`).onclick = () => this.#take(tool);
  }

  /** Goes through the tools, and after the last turns the brush off. */
  nextTool() {
    this.#take(TOOLS[this.tool ? TOOLS.indexOf(this.tool) + 1 : 0] ?? null);
  }

  /** Gives up the stroke under way, or if there is none turns the brush off. */
  backOut() {
    this.#take(this.#anchor && this.tool);
  }

  /**
   * Starts a stroke at the cursor, or ends the one under way.
   * @param {Point} cursor
   */
  press(cursor) {
    if (this.#anchor) this.#end(true);
    else this.grab(cursor);
  }

  /**
   * @param {Point} pixel
   * @returns {Drag | null}
   */
  grab(pixel) {
    if (!this.tool) return null;
    [this.#anchor, this.stroke] = [pixel, [pixel]];
    return { moveTo: (to) => this.moveTo(to), end: (isWhole) => this.#end(isWhole) };
  }

  /** @param {Point} to */
  moveTo(to) {
    const from = this.#anchor;
    if (!from) return;
    if (this.tool === "pen")
      [this.#anchor, this.stroke] = [to, [...this.stroke, ...lineBetween(from, to).slice(1)]];
    else if (this.tool === "line") this.stroke = lineBetween(from, to);
    else {
      const isSmall = Math.abs((to.x - from.x) * (to.y - from.y)) <= LARGEST_BOX;
      this.stroke = boxBetween(from, to, this.tool === "filled" && isSmall);
    }
  }

  render() {
    if (!this.#page.canDraw || this.#page.templateTools.isOpen) this.tool = this.#anchor = null;
    if (!this.#anchor && this.stroke.length) this.stroke = [];
    byId("brush").setAttribute("aria-pressed", String(this.tool !== null));
    for (const tool of TOOLS)
      byId(`tool-${tool}`).setAttribute("aria-pressed", String(tool === this.tool));
    byId("about").hidden = this.tool !== null;
    byId("brush-tools").hidden = this.tool === null;
  }

  /** @param {Brush["tool"]} tool */
  #take(tool) {
    this.#page.templateTools.close();
    [this.tool, this.#anchor] = [tool, null];
  }

  #prepareForFingers() {
    const { view, cursor, session } = this.#page;
    if (view.scale < FINGER_TARGET) view.goTo(cursor.selected ?? view.middle, FINGER_TARGET);
    cursor.select(null);
    session.cx.toast(t("brush.hint"));
  }

  /** @param {boolean} isWhole */
  #end(isWhole) {
    const [{ session, cursor }, wasUnderWay] = [this.#page, this.#anchor !== null];
    const distinct = new Map(
      this.stroke.map((it) => [coordinates(it), { ...it, color: cursor.color }]),
    );
    [this.#anchor, this.stroke] = [null, []];
    if (isWhole && wasUnderWay) session.queue.add([...distinct.values()]);
  }
}
