// The buttons over the canvas: zooming, the position, and saving what is on screen.

/** @import { Page } from "./page.js" */
import { coordinates, t } from "../session/text.js";
import { byId, enable, label, say } from "./dom.js";
import { savePicture, saveTimelapse } from "./save.js";

export class Toolbar {
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    byId("zoom-in").onclick = () => this.zoom(2);
    byId("zoom-out").onclick = () => this.zoom(1 / 2);
    byId("fit").onclick = () => (page.view.isFitted = true);
    byId("save").onclick = () =>
      page.timeline.playback
        ? saveTimelapse(page.session, page.round)
        : savePicture(page.session.board.canvas, page.session);
  }

  /**
   * Zooms around the selected pixel, if that is in sight.
   * @param {number} factor
   */
  zoom(factor) {
    const { view, timeline, cursor } = this.#page;
    view.zoom(factor, view.locate(timeline.playback ? timeline.playback.chosen : cursor.selected));
  }

  render() {
    const { session, view, cursor, timeline } = this.#page;
    const { canvas } = session.board;
    // A zero-width space lets a narrow button break the line.
    const position = coordinates(cursor.hovered ?? view.middle).replace(",", ",\u200b");
    say("position-text", canvas ? position : "");
    label(byId("save"), t(timeline.playback ? "menu.saveTimelapse" : "menu.savePicture"));
    for (const id of ["save", "position"]) enable(id, canvas);
  }
}
