// The menu, which has what is seldom needed, and the list of keys.

/** @import { Page } from "./page.js" */
import { Dialog } from "./dialog.js";
import { byId, enable } from "./dom.js";
import { savePicture, saveTimelapse } from "./save.js";
import { TokenDialog } from "./token.js";
import { YouDialog } from "./you.js";

export class Menu {
  dialog = new Dialog("menu");
  #token;
  #you;
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    this.#token = new TokenDialog(page.session);
    this.#you = new YouDialog(page.session);
    byId("show-menu").onclick = () => this.open();
    byId("menu-save").onclick = () => savePicture(page.picture, page.session);
    byId("menu-timelapse").onclick = () => saveTimelapse(page.session, page.round);
    byId("menu-template").onclick = () => page.openTemplateTools();
    byId("menu-team").onclick = () => page.teamMenu.open();
    byId("menu-token").onclick = () => this.#token.open();
    byId("menu-you").onclick = () => this.#you.open();
    byId("menu-banner").onclick = () => page.notices.showBanner();
  }

  render() {
    this.#token.render();
    this.#you.render();
  }

  open() {
    for (const id of ["menu-save", "menu-timelapse"]) enable(id, this.#page.showsCanvas);
    enable("menu-template", this.#page.canDraw);
    byId("menu-team").hidden = !this.#page.canDraw || !this.#page.session.board.teams.length;
    enable("menu-you", this.#page.session.player.isJoined);
    enable("menu-token", this.#page.session.player.isJoined);
    byId("menu-banner").hidden = !this.#page.notices.isBannerPutAway;
    this.dialog.open();
  }
}
