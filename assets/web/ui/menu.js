// The menu, which has what is seldom needed, and the list of keys.

/** @import { Page } from "./page.js" */
import { Dialog } from "./dialog.js";
import { byId, enable } from "./dom.js";
import { savePicture } from "./save.js";
import { TokenDialog } from "./token.js";

export class Menu {
  #dialog = new Dialog("menu");
  #token = new TokenDialog();
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    byId("show-menu").onclick = () => this.open();
    byId("menu-save").onclick = () => savePicture(page.session.board);
    byId("menu-template").onclick = () => page.openTemplateTools();
    byId("menu-team").onclick = () => page.teamMenu.open();
    byId("menu-token").onclick = () => this.#token.open(page.session.player.token);
    byId("menu-banner").onclick = () => page.notices.showBanner();
  }

  open() {
    enable("menu-save", this.#page.session.board.canvas);
    enable("menu-template", this.#page.canDraw);
    byId("menu-team").hidden = !this.#page.canDraw || !this.#page.session.board.teams.length;
    enable("menu-token", this.#page.session.player.isJoined);
    enable("menu-banner", this.#page.notices.isBannerPutAway);
    this.#dialog.open();
  }
}
