// A modal dialog, whose coming and going takes no tap that was meant for something else.

import { byId } from "./dom.js";
import { markRearranged } from "./taps.js";

export class Dialog {
  /** @param {string} id */
  constructor(id) {
    this.element = /** @type {HTMLDialogElement} */ (byId(id));
    const closers = this.element.querySelectorAll("[data-closes]");
    // A click on the dialog itself is one on the backdrop, since its content fills it.
    this.element.addEventListener("click", ({ target }) => {
      if (closers.length && [this.element, ...closers].some((it) => it === target)) this.close();
    });
  }

  get isOpen() {
    return this.element.open;
  }

  open() {
    if (this.isOpen) return;
    this.element.showModal();
    markRearranged();
  }

  close() {
    if (!this.isOpen) return;
    this.element.close();
    markRearranged();
  }
}
