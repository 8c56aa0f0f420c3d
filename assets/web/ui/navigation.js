// Going to a coordinate, and keeping the view in the page's address: as #X,Y,SCALE with a pixel
// selected, and otherwise as #@X,Y,SCALE.

/** @import { Position as Point } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
/** @import { Cursor } from "./cursor.js" */
/** @import { View } from "./view.js" */
import { coordinates, t } from "../session/text.js";
import { Dialog } from "./dialog.js";
import { byId, inputById, say } from "./dom.js";

/** Safari refuses more than 100 changes of the address in 30 s. */
const ADDRESS_INTERVAL_MS = 400;

export class Navigation {
  #dialog = new Dialog("go-to");
  /** The address is written only once it has been read, which takes a canvas. */
  #isAddressRead = false;
  #written = "";
  #writtenAt = 0;
  #session;
  #view;
  #cursor;

  /**
   * @param {Session} session
   * @param {View} view
   * @param {Cursor} cursor
   */
  constructor(session, view, cursor) {
    this.#session = session;
    this.#view = view;
    this.#cursor = cursor;
    addEventListener("hashchange", () => (this.#isAddressRead &&= location.hash === this.#written));
    byId("position").onclick = () => this.ask();
    byId("going").onsubmit = (event) => {
      event.preventDefault();
      this.#goToTyped();
    };
  }

  ask() {
    Object.assign(inputById("destination"), {
      value: "",
      placeholder: coordinates(this.#view.middle),
    });
    say("destination-problem", "");
    this.#dialog.open();
  }

  /** @param {Point} pixel */
  goTo(pixel) {
    this.#view.goTo(pixel);
    this.#cursor.select(pixel);
  }

  /** Call this once the view has the canvas's size. */
  update() {
    if (!this.#isAddressRead) return this.#readAddress();
    const [{ isFitted, middle, scale }, now] = [this.#view, this.#session.cx.now()];
    const { selected } = this.#cursor;
    const spot = selected ? coordinates(selected) : `@${coordinates(middle)}`;
    const hash = isFitted && !selected ? "" : `#${spot},${Number(scale.toPrecision(3))}`;
    if (hash === location.hash || now - this.#writtenAt < ADDRESS_INTERVAL_MS) return;
    [this.#written, this.#writtenAt] = [hash, now];
    history.replaceState(history.state, "", location.pathname + location.search + hash);
  }

  #readAddress() {
    [this.#isAddressRead, this.#written] = [true, location.hash];
    const [, x, y, scale] =
      /^#@?(\d+),(\d+)(?:,(\d*\.?\d+))?$/.exec(location.hash)?.map(Number) ?? [];
    if (x === undefined) return;
    this.#cursor.select(null);
    if (!this.#isOnCanvas({ x, y }))
      this.#session.cx.toast(t("view.offCanvas", { where: coordinates({ x, y }) }));
    else {
      this.#view.goTo({ x, y }, scale || undefined);
      if (!location.hash.includes("@")) this.#cursor.select({ x, y });
    }
  }

  #goToTyped() {
    const typed = inputById("destination").value.normalize("NFKC");
    const [, x, y] = /^[^\d-]*(-?\d+)[^\d-]+(-?\d+)\D*$/.exec(typed)?.map(Number) ?? [];
    if (this.#isOnCanvas({ x, y })) {
      this.#dialog.close();
      return this.goTo({ x, y });
    }
    const { width = 1, height = 1 } = this.#session.board.canvas ?? {};
    say(
      "destination-problem",
      t("view.range", { last: coordinates({ x: width - 1, y: height - 1 }) }),
    );
  }

  /** @param {Point} point */
  #isOnCanvas(point) {
    return this.#session.board.canvas?.get(point) !== undefined;
  }
}
