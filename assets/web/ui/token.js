// Shows the player a token, for a bot that is to play as them.

/** @import { Session } from "../session/session.js" */
import { plain, t } from "../session/text.js";
import { CopyField } from "./copy-field.js";
import { Dialog } from "./dialog.js";
import { byId, enable } from "./dom.js";

export class TokenDialog {
  #dialog = new Dialog("token-dialog");
  #field = new CopyField("token");
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  open() {
    this.#session.devices.addBot();
    this.#field.reset();
    byId("bot-manual").setAttribute("href", `api?invite=${this.#session.gate.key}`);
    this.#dialog.open();
  }

  render() {
    const { botToken, problem } = this.#session.devices;
    const token = this.#dialog.isOpen ? botToken : "";
    const { element } = this.#field;
    if (element.value !== token) element.value = token;
    element.placeholder = plain(problem || t("token.asking"));
    enable("copy-token", token);
  }
}
