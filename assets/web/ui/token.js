// Shows the player a token, for a bot that is to play as them.

/** @import { Session } from "../session/session.js" */
import { plain, t } from "../session/text.js";
import { Dialog } from "./dialog.js";
import { byId, enable, say } from "./dom.js";

export class TokenDialog {
  #dialog = new Dialog("token-dialog");
  #field = /** @type {HTMLTextAreaElement} */ (byId("token"));
  #button = byId("copy-token");
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#field.onfocus = () => this.#field.select();
    this.#button.onclick = () => this.#copy();
  }

  open() {
    this.#session.devices.addBot();
    say("copy-token", t("page.copy"));
    byId("bot-manual").setAttribute("href", `api?invite=${this.#session.gate.key}`);
    this.#dialog.open();
  }

  render() {
    const { botToken, problem } = this.#session.devices;
    const token = this.#dialog.isOpen ? botToken : "";
    if (this.#field.value !== token) this.#field.value = token;
    this.#field.placeholder = plain(problem || t("token.asking"));
    enable("copy-token", token);
  }

  /** `navigator.clipboard` is there only under HTTPS, which a LAN seldom has. */
  #copy() {
    this.#field.focus();
    this.#field.select();
    say("copy-token", t(document.execCommand("copy") ? "page.copied" : "page.copyByHand"));
  }
}
