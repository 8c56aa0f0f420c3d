// The finish. A projector plays the round before it shows who has won, and a player sees their own part.

/** @import { Activity } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
/** @import { Timeline } from "./timeline.js" */
import { FINALE_MS } from "../generated/constants.js";
import { OwnPart } from "../session/own-part.js";
import { Playback } from "../session/playback.js";
import { dotted, grouped, t } from "../session/text.js";
import { byId, say } from "./dom.js";

export class Finale {
  /** While a projector plays the round. @type {Playback | null} */
  playback = null;
  /** @type {OwnPart | null} */
  #own = null;
  #wasEmpty = false;
  /** The canvas and the round that it has last seen finished. */
  #finished = "";
  #session;
  #timeline;

  /**
   * @param {Session} session
   * @param {Timeline} timeline
   */
  constructor(session, timeline) {
    this.#session = session;
    this.#timeline = timeline;
    byId("finale-play").onclick = () => this.handleKey(" ");
    byId("finale-mine").onclick = () => this.handleKey("m");
  }

  /** As `OwnPart.litPart`. */
  get litPart() {
    const { canvas, statesReceived } = this.#session.board;
    return (canvas && this.#own?.litPart(canvas, statesReceived)) ?? null;
  }

  /**
   * Returns whether the key was its own.
   * @param {string} key
   */
  handleKey(key) {
    if (!this.#finished || this.#timeline.playback) return false;
    if (key === "m" && this.#own) this.#own.lit = this.#own.next;
    else if (key === "Escape" || (key === " " && this.playback)) this.playback = null;
    else if (key === " " && this.#session.onlyWatches) this.#play();
    else if (key === " ") this.#timeline.toggle();
    else return false;
    return true;
  }

  /** Catches up with the session and the clock. */
  update() {
    const { board, onlyWatches } = this.#session;
    const finished = board.isOver ? `${board.key} ${board.round}` : "";
    if (finished !== this.#finished) {
      [this.#finished, this.playback, this.#wasEmpty] = [finished, null, false];
      this.#own = finished && !onlyWatches ? new OwnPart(this.#session, board.round) : null;
      if (finished && onlyWatches) this.#play();
    }
    if (this.playback?.hasEnded || this.playback?.problem || this.#timeline.playback)
      this.playback = null;
    // With nothing to light, all of the picture would be dim.
    if (this.#own?.isEmpty && !this.#wasEmpty) this.#own.lit = "all";
    this.#wasEmpty = this.#own?.isEmpty ?? false;
    this.playback?.handleTime();
    this.#own?.handleTime();
  }

  render() {
    const [{ playback }, { subscriptions, player }] = [this, this.#session];
    document.body.classList.toggle("in-finale", playback !== null);
    const count = dotted(t("finale.replay"), grouped(playback?.frame?.mark.step ?? 0));
    say("winner", !this.#finished ? "" : playback ? count : verdict(subscriptions.activity));
    byId("finale-progress").setAttribute(
      "value",
      String(playback?.steps ? playback.target / playback.steps : 0),
    );
    say("own-result", this.#own?.description ?? "");
    say("finale-play", t(playback ? "finale.skip" : "finale.play"));
    say("finale-mine", this.#own?.nextLabel ?? "");
    byId("finale-mine").hidden = !this.#own || !player.name;
  }

  #play() {
    this.playback = new Playback(this.#session, this.#session.board.round, FINALE_MS);
  }
}

/**
 * Who has won: a team if there are teams, and nobody without a pixel.
 * @param {Activity | null} activity
 */
function verdict(activity) {
  if (!activity) return "";
  const { teams, leaders, scoring } = activity;
  const winners = teams.length
    ? teams.filter(
        (it) =>
          it.place === 1 && (it.score.standing || (scoring === "Template" && it.template_percent)),
      )
    : leaders.filter((it) => it.standing === leaders[0].standing);
  if (winners.length > 1) return t("finale.tie");
  return winners.length ? t("finale.wins", { name: winners[0].name }) : t("state.finished");
}
