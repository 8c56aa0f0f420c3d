// One canvas, and what its host has set.

/** @import { AdminProgress, Board as BoardState, Conditions, Position as Point, Settings, Swatch } from "../generated/messages" */
/** @import { Picture } from "./picture.js" */
/** @import { Context } from "./types" */
import { contains } from "./geometry.js";
import { colorName } from "./text.js";

export class Board {
  /** @type {Settings} */
  settings = { title: "", cooldown_ms: 0, bank: 1 };
  /** @type {Conditions} */
  conditions = {
    paused: false,
    ending: "None",
    doors_closed: false,
    banner: "",
    protected: [],
  };
  /** @type {Picture | null} */
  canvas = null;
  /** @type {AdminProgress | null} */
  adminProgress = null;
  online = 0;
  /** @type {string[]} */
  teams = [];
  /** @type {Map<string, number>} */
  teamColors = new Map();
  round = 1;
  /** It changes with each admin command and each connection, after which any answer may be out of date. */
  statesReceived = 0;
  #finishAt = Infinity;
  #cx;

  /**
   * @param {Context} cx
   * @param {string} key What is stored for this canvas is stored under it.
   * @param {Swatch[]} palette
   */
  constructor(cx, key, palette) {
    this.#cx = cx;
    this.key = key;
    this.palette = palette;
  }

  /** Infinite while the host has set no end. */
  get finishInMs() {
    const { ending } = this.conditions;
    return typeof ending === "object" && "Held" in ending
      ? ending.Held
      : this.#finishAt - this.#cx.now();
  }

  get isOver() {
    return this.finishInMs <= 0;
  }

  /** @param {BoardState} state */
  handleState({ settings, conditions, teams, team_colors, round }) {
    Object.assign(this, { settings, conditions, round, teamColors: new Map(team_colors) });
    this.statesReceived++;
    // A new list would make the menu of teams anew, perhaps under a finger.
    if (JSON.stringify(teams) !== JSON.stringify(this.teams)) this.teams = teams;
    const { ending } = conditions;
    const endsInMs = typeof ending === "object" && "At" in ending ? ending.At : Infinity;
    this.#finishAt = this.#cx.now() + (ending === "Over" ? 0 : endsInMs);
  }

  /** @param {Point} point */
  isProtected(point) {
    return this.conditions.protected.some((area) => contains(area, point));
  }

  /**
   * The name of the colour that a pixel has now.
   * @param {Point} point
   */
  colorNameAt(point) {
    return colorName(this.palette[this.canvas?.get(point) ?? 0]);
  }
}
