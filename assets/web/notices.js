// What is around the canvas: the header, the host's bulletin, the side column, and asking for a name.

/** @import { Activity } from "./types" */
/** @import { Session } from "./session.js" */
import { byId, capitalized, countdown, make, rankRow, say } from "./dom.js";

const WAITING = 17;

export class Notices {
  /** @type {Activity | null} */
  #listed = null;
  #dialog = /** @type {HTMLDialogElement} */ (byId("greeting"));

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const name = /** @type {HTMLInputElement} */ (byId("name"));
    byId("naming").onsubmit = (event) => {
      event.preventDefault();
      session.joinAs(name.value.trim() || name.placeholder);
    };
    byId("watch").onclick = this.#dialog.oncancel = () => (location.search = "watch");
    byId("play").onclick = () => location.assign(location.pathname);
  }

  get hasSide() {
    const { onlyWatches, isOver, isWholeGame, show } = this.session;
    return isWholeGame ? onlyWatches && show?.phase === "Lobby" : isOver || (onlyWatches && !show);
  }

  render() {
    const { settings, name, online, isUp, onlyWatches, identity, conditions } = this.session;
    document.title = settings.title || "termplace";
    document.body.classList.toggle("watching", onlyWatches);
    say("title", document.title);
    say("presence", isUp ? `${name ? `${name} · ` : ""}${online} online` : "offline");
    byId("play").hidden = !onlyWatches && !this.session.link.isFinished;
    say("state", this.#state());
    say("banner", conditions.banner);
    this.#renderTrouble();
    this.#renderSide();
    if (identity || onlyWatches) this.#dialog.close();
    else if (isUp && !this.#dialog.open) this.#dialog.showModal();
  }

  #state() {
    const { isOver, finishAt, conditions } = this.session;
    if (isOver) return "The event has finished";
    const finish = finishAt < Infinity ? `Finishes in ${countdown(finishAt - Date.now())}` : "";
    return [conditions.paused ? "Paused by the host" : "", finish].filter(Boolean).join(" · ");
  }

  /** The last word of a refusal to somebody who has to wait is their code. */
  #renderTrouble() {
    const { loss, refusal, link, show } = this.session;
    const words = (refusal?.message ?? "").split(" ");
    say("code", !loss && refusal?.code === WAITING ? (words.pop() ?? "") : "");
    say(
      "trouble-text",
      loss ? `${loss}.${link.isFinished ? "" : " Reconnecting…"}` : capitalized(words.join(" ")),
    );
    byId("trouble").hidden =
      !(loss || refusal) || (this.session.isWholeGame && show?.phase === "Over");
  }

  #renderSide() {
    const { activity, isOver } = this.session;
    byId("side").hidden = !this.hasSide;
    byId("invitation").hidden = isOver;
    say("leaders-title", isOver ? "Final standings" : activity?.leaders.length ? "Leaders" : "");
    if (!activity || activity === this.#listed) return;
    this.#listed = activity;
    const place = (/** @type {number} */ standing) =>
      1 + activity.leaders.filter((other) => other.standing > standing).length;
    byId("ways").replaceChildren(...activity.invitations.map((way) => make("li", way)));
    byId("leaders").replaceChildren(
      ...activity.leaders.map(({ name, standing }) => rankRow(place(standing), name, standing)),
    );
  }
}
