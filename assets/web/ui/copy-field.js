// A text that is shown to be copied, with its button.

import { t } from "../session/text.js";
import { byId, say } from "./dom.js";

export class CopyField {
  #buttonId;

  /** @param {string} id The field's. Its button's has `copy-` before that. */
  constructor(id) {
    this.element = /** @type {HTMLTextAreaElement} */ (byId(id));
    this.#buttonId = `copy-${id}`;
    this.element.onfocus = () => this.element.select();
    byId(this.#buttonId).onclick = () => this.copy();
  }

  reset() {
    say(this.#buttonId, t("page.copy"));
  }

  /** `navigator.clipboard` is there only under HTTPS, which a LAN seldom has. */
  copy() {
    this.element.focus();
    this.element.select();
    say(this.#buttonId, t(document.execCommand("copy") ? "page.copied" : "page.copyByHand"));
  }
}
