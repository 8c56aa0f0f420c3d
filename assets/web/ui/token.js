// Shows the player their token, for a bot that is to play as them.

import { Dialog } from "./dialog.js";
import { byId } from "./dom.js";

export class TokenDialog {
  #dialog = new Dialog("token-dialog");
  #field = /** @type {HTMLTextAreaElement} */ (byId("token"));
  #button = byId("copy-token");

  constructor() {
    this.#field.onfocus = () => this.#field.select();
    this.#button.onclick = () => this.#copy();
    this.#dialog.element.onclose = () => (this.#field.value = "");
  }

  /** @param {string} token */
  open(token) {
    this.#field.value = token;
    this.#button.textContent = "Copy";
    this.#dialog.open();
  }

  /** `navigator.clipboard` is there only under HTTPS, which a LAN seldom has. */
  #copy() {
    this.#field.focus();
    this.#field.select();
    this.#button.textContent = document.execCommand("copy") ? "Copied" : "Copy it from above";
  }
}
