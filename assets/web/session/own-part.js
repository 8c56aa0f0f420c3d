// A player's part in a round: their place, their count, and their pixels or their team's.

/** @import { OwnPixels } from "../generated/messages" */
/** @import { Session } from "./session.js" */
/** @import { Phrase } from "./types" */
import { CLEAR, OWN_PIXEL, TEAM_PIXEL } from "../generated/constants.js";
import { unpackSnapshot } from "./download.js";
import { Asking } from "./past.js";
import { Picture } from "./picture.js";
import { t } from "./text.js";

/** Each admin command may change the answer, and the host may give several in a row. */
const ASKING_GAP_MS = 1000;

const LABELS = /** @type {const} */ ({ all: "part.all", own: "part.own", team: "part.team" });

/** @typedef {"all" | "own" | "team"} Lit */

export class OwnPart {
  /** @type {Lit} */
  lit = "own";
  /** @type {{ own: OwnPixels, owners: Picture } | null} */
  #answer = null;
  /** @type {{ key: unknown[], picture: Picture } | null} */
  #made = null;
  #asking;
  #session;
  #round;

  /**
   * @param {Session} session
   * @param {number} round
   */
  constructor(session, round) {
    this.#session = session;
    this.#round = round;
    this.#asking = new Asking(session.past, { gapMs: ASKING_GAP_MS, lifeMs: Infinity });
  }

  /** @returns {Lit} What its button would light. */
  get next() {
    if (this.lit === "all") return "own";
    return this.lit === "own" && this.#answer?.own.team ? "team" : "all";
  }

  get nextLabel() {
    return t(LABELS[this.next]);
  }

  /** Whether the player is known to have no pixel standing. */
  get isEmpty() {
    return this.#answer?.own.place === null;
  }

  /** @returns {Phrase} */
  get description() {
    if (!this.#answer) return "";
    const { place, players, score, team } = this.#answer.own;
    const { placed, standing: count } = score;
    if (team && this.lit === "team") return t("part.ofTeam", { team });
    if (place === null) return t(placed ? "part.covered" : "part.none", { placed });
    return t("part.place", { place, players, count, placed });
  }

  handleTime() {
    const { board, player, cx } = this.#session;
    if (!player.isJoined) return;
    const query = { OwnPixels: { round: this.#round } };
    this.#asking.poll({ key: board.statesReceived, query, now: cx.now() }, async (report) => {
      if ("OwnPixels" in report)
        this.#answer = {
          own: report.OwnPixels,
          owners: await unpackSnapshot(report.OwnPixels.owners),
        };
    });
  }

  /**
   * The pixels that are lit, with the others transparent. `null` if none is to be dimmed.
   * @param {Picture} canvas
   * @param {unknown} version It must change whenever the canvas does.
   */
  litPart(canvas, version) {
    const owners = this.#answer?.owners;
    if (this.lit === "all" || owners?.width !== canvas.width) return null;
    const key = [this.lit, owners, canvas, version];
    if (!this.#made?.key.every((part, index) => part === key[index])) {
      const least = this.lit === "team" ? TEAM_PIXEL : OWN_PIXEL;
      const cells = canvas.cells.map((color, index) =>
        owners.cells[index] >= least ? color : CLEAR,
      );
      this.#made = { key, picture: new Picture(canvas, cells) };
    }
    return this.#made.picture;
  }
}
