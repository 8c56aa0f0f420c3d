// The row under the canvas: zooming, the position, and the template's next pixel.

/** @import { Mode } from "./layout.js" */
/** @import { Page } from "./page.js" */
import { coordinates, grouped } from "../session/text.js";
import { byId, enable, say } from "./dom.js";
import { savePicture, saveTimelapse } from "./save.js";
import { setMeaning } from "./taps.js";

export class Toolbar {
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    byId("zoom-in").onclick = () => this.zoom(2);
    byId("zoom-out").onclick = () => this.zoom(1 / 2);
    byId("fit").onclick = () => (page.view.isFitted = true);
  }

  /**
   * Zooms around the selected pixel, if that is in sight.
   * @param {number} factor
   */
  zoom(factor) {
    const { view, timeline, cursor } = this.#page;
    view.zoom(factor, view.locate(timeline.playback ? timeline.playback.chosen : cursor.selected));
  }

  /** @param {Mode} mode */
  render(mode) {
    const { canvas } = this.#page.session.board;
    say("position-text", canvas ? coordinates(this.#page.view.middle) : "");
    const { label, detail = "", progress = 0, action } = this.#lastButton(mode);
    say("next-text", label);
    say("next-detail", detail);
    byId("next").style.setProperty("--progress", `${100 * progress}%`);
    byId("next").onclick = action;
    setMeaning(byId("next"), label);
    for (const id of ["next", "position"]) enable(id, canvas);
  }

  /**
   * @param {Mode} mode
   * @returns {{ label: string, detail?: string, progress?: number, action: () => void }}
   */
  #lastButton(mode) {
    const [page, { templates, board, onlyWatches }] = [this.#page, this.#page.session];
    if (mode === "past")
      return {
        label: "Save",
        detail: "the timelapse",
        action: () => saveTimelapse(page.session, page.round),
      };
    if (onlyWatches || mode === "final")
      return {
        label: "Save",
        detail: "the picture",
        action: () => savePicture(board.canvas, page.session),
      };
    if (!templates.current && this.#page.teamMenu.isDue)
      return { label: "Pick a team", action: () => this.#page.teamMenu.open() };
    if (!templates.current)
      return { label: "Template…", action: () => this.#page.openTemplateTools() };
    return {
      label: templates.isComplete ? "Complete ✓" : "Next pixel",
      detail: `${grouped(templates.right)}/${grouped(templates.total)}`,
      progress: templates.right / templates.total,
      action: () => this.#page.cursor.goToWrongPixel(),
    };
  }
}
