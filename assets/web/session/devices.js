// The player's devices, a code that links another, and a token for a bot.

/** @import { DeviceInfo, Edit, Outcome, Report } from "../generated/messages" */
/** @import { Placer } from "./placer.js" */
/** @import { Context, Phrase } from "./types" */
import { LINK_CODE_LIFE_MS } from "../generated/constants.js";
import { randomToken } from "./player.js";
import { explain, hex } from "./text.js";

const REFRESH_MS = 1000;
/** It tells the answers to these questions from those that the subscriptions ask. */
export const QUESTION_ID = 1;

export class Devices {
  /** @type {DeviceInfo[]} */
  all = [];
  /** A bot's, once the server has taken it. */
  botToken = "";
  /** Why the latest wish was refused. @type {Phrase} */
  problem = "";
  #code = { text: "", until: 0 };
  #askAt = 0;
  #cx;
  #placer;

  /**
   * @param {Context} cx
   * @param {Placer} placer
   */
  constructor(cx, placer) {
    this.#cx = cx;
    this.#placer = placer;
  }

  /** The link code, until it has been used or is too old. */
  get code() {
    return this.#cx.now() < this.#code.until ? this.#code.text : "";
  }

  /** Call it for as long as the list is shown. */
  refresh() {
    if (this.#cx.now() < this.#askAt) return;
    this.#askAt = this.#cx.now() + REFRESH_MS;
    this.#cx.send({ Ask: { id: QUESTION_ID, query: { Devices: null } } });
  }

  askForCode() {
    this.problem = "";
    this.#cx.send({ Ask: { id: QUESTION_ID, query: { LinkCode: null } } });
  }

  hideCode() {
    this.#code.until = 0;
  }

  /** Asking again gives the same token, so that no devices pile up. */
  addBot() {
    const token = randomToken();
    if (!this.botToken) this.#edit({ AddBot: token }, () => (this.botToken = hex(token)));
  }

  /** @param {number} id */
  revoke(id) {
    this.#edit({ Revoke: id }, () => (this.botToken = ""));
  }

  /** @param {string} name */
  rename(name) {
    this.#edit({ Rename: name }, () => {});
  }

  /** @param {Report} report */
  handleReport(report) {
    if ("Refused" in report) this.problem = explain(report.Refused);
    if ("LinkCode" in report)
      this.#code = { text: report.LinkCode.code, until: this.#cx.now() + LINK_CODE_LIFE_MS };
    if (!("Devices" in report)) return;
    const [before, after] = [this.all, report.Devices].map((all) => all.at(-1)?.id ?? Infinity);
    if (after > before) this.hideCode();
    this.all = report.Devices;
  }

  /**
   * @param {Edit} edit
   * @param {() => void} onDone
   */
  #edit(edit, onDone) {
    this.problem = "";
    this.#placer.request({ Edit: edit }, (/** @type {Outcome} */ outcome) => {
      this.#askAt = 0;
      if (typeof outcome === "string") onDone();
      else if ("Refused" in outcome) this.problem = explain(outcome.Refused);
    });
  }
}
