// The row under the canvas: zooming, the position, and the template's next pixel.

/** @import { Session } from "../session/session.js" */
/** @import { Cursor } from "./cursor.js" */
/** @import { Mode } from "./layout.js" */
/** @import { View } from "./view.js" */
import { coordinates, grouped } from "../session/text.js";
import { byId, enable, say } from "./dom.js";
import { savePicture } from "./save.js";
import { setMeaning } from "./taps.js";

export class Toolbar {
  #session;
  #view;
  #cursor;
  #openTemplateTools;

  /**
   * @param {Session} session
   * @param {View} view
   * @param {Cursor} cursor
   * @param {() => void} openTemplateTools
   */
  constructor(session, view, cursor, openTemplateTools) {
    this.#session = session;
    this.#view = view;
    this.#cursor = cursor;
    this.#openTemplateTools = openTemplateTools;
    byId("zoom-in").onclick = () => this.zoom(2);
    byId("zoom-out").onclick = () => this.zoom(1 / 2);
    byId("fit").onclick = () => (view.isFitted = true);
  }

  /**
   * Zooms around the selected pixel, if that is in sight.
   * @param {number} factor
   */
  zoom(factor) {
    this.#view.zoom(factor, this.#view.locate(this.#cursor.selected));
  }

  /** @param {Mode} mode */
  render(mode) {
    const { canvas } = this.#session.board;
    say("position-text", canvas ? coordinates(this.#view.middle) : "");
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
    const { templates, board, onlyWatches } = this.#session;
    if (onlyWatches || mode === "final")
      return { label: "Save", detail: "the picture", action: () => savePicture(board) };
    if (!templates.current) return { label: "Template…", action: this.#openTemplateTools };
    return {
      label: templates.isComplete ? "Complete ✓" : "Next pixel",
      detail: `${grouped(templates.right)}/${grouped(templates.total)}`,
      progress: templates.right / templates.total,
      action: () => this.#cursor.goToWrongPixel(),
    };
  }
}
