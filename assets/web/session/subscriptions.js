// What the page keeps asking the server, and the latest answers.

/** @import { Activity, Area, Authorship, ClientMessage, Pixel, Intent, Invitation, Position as Point, Report } from "../generated/messages" */
/** @import { Context } from "./types" */
import { INTENT_LIFE_MS } from "../generated/constants.js";
import { isSamePoint } from "./geometry.js";

const INSPECT_RETRY_MS = 1000;
const ACTIVITY_INTERVAL_MS = 1000;

/**
 * @typedef {object} Wanted
 * @property {Area} area Where to see others' aims.
 * @property {Point | null} intent
 * @property {Point | null} inspected
 * @property {boolean} activity
 */

export class Subscriptions {
  /** @type {Intent[]} */
  intents = [];
  /** @type {Invitation | null} */
  invitation = null;
  /** @type {Activity | null} */
  activity = null;
  /** @type {{ pixel: Pixel, author: Authorship | null, at: number } | null} */
  #inspected = null;
  /** What this connection was last told of each kind. @type {Map<string, { text: string, at: number }>} */
  #lastSent = new Map();
  #cx;

  /** @param {Context} cx */
  constructor(cx) {
    this.#cx = cx;
  }

  get teams() {
    return this.activity?.teams ?? [];
  }

  /**
   * Who painted a pixel, if that is known.
   * @param {Point} point
   * @returns {Authorship | null}
   */
  authorOf(point) {
    if (!this.#inspected?.author || !isSamePoint(this.#inspected.pixel, point)) return null;
    const { author, at } = this.#inspected;
    return { name: author.name, age_ms: author.age_ms + this.#cx.now() - at };
  }

  /** @param {Wanted} wanted */
  ask({ area, intent, inspected, activity }) {
    this.#sendIfDue("look", { Look: [area] }, Infinity);
    this.#sendIfDue("intent", { Intend: intent }, intent ? INTENT_LIFE_MS / 2 : Infinity);
    if (inspected && !isSamePoint(inspected, this.#inspected?.pixel))
      this.#sendIfDue(
        "inspect",
        { Ask: { id: 0, query: { Author: inspected } } },
        INSPECT_RETRY_MS,
      );
    if (activity)
      this.#sendIfDue("activity", { Ask: { id: 0, query: "Activity" } }, ACTIVITY_INTERVAL_MS);
  }

  /** The next connection knows nothing of what this one was told. */
  handleDisconnected() {
    this.#lastSent.clear();
    this.intents = [];
  }

  /**
   * Each of these says what it answers, so the questions need no ids.
   * @param {Report} report
   */
  handleReport(report) {
    if ("Activity" in report) this.activity = report.Activity;
    if (!("Author" in report)) return;
    this.#inspected = { ...report.Author, at: this.#cx.now() };
    this.#lastSent.delete("inspect");
  }

  /**
   * After an admin command a team may be gone, and any name may be another.
   * @param {string[]} teams
   */
  handleBoard(teams) {
    if (this.activity) this.activity.teams = this.teams.filter(({ name }) => teams.includes(name));
    this.handleRepainted();
  }

  /** @param {Point} [point] Without one, any pixel may have changed. */
  handleRepainted(point) {
    if (!point || isSamePoint(point, this.#inspected?.pixel)) this.#inspected = null;
  }

  /**
   * Sends a message if it is new, or has not been sent for `repeatMs`.
   * @param {string} kind
   * @param {ClientMessage} message
   * @param {number} repeatMs
   */
  #sendIfDue(kind, message, repeatMs) {
    const [text, last, now] = [JSON.stringify(message), this.#lastSent.get(kind), this.#cx.now()];
    if (last?.text === text && now - last.at < repeatMs) return;
    this.#lastSent.set(kind, { text, at: now });
    this.#cx.send(message);
  }
}
