// What is around the canvas: the header, the host's bulletin, the side column, and asking for a name.

/** @import { Activity, Invitation } from "./types" */
/** @import { Session } from "./session.js" */
import { byId, capitalized, countdown, make, rankRow, say } from "./dom.js";

const WAITING = 17;
const DEFAULT_PORT = 7522;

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
    const { onlyWatches, isOver, isStandaloneQuiz, quizState } = this.session;
    return isStandaloneQuiz
      ? onlyWatches && quizState?.phase === "Lobby"
      : isOver || (onlyWatches && !quizState);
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
    this.#renderStatus();
    this.#renderSide();
    if (identity || onlyWatches) this.#dialog.close();
    else if (isUp && !this.#dialog.open) this.#dialog.showModal();
  }

  #state() {
    const { isOver, finishAt, conditions, adminProgress } = this.session;
    if (adminProgress?.holds_placing) {
      const { doing, percent } = adminProgress;
      return `The host is ${doing} (${percent}%); pixels wait until that is done`;
    }
    if (isOver) return "The event has finished";
    const finish = finishAt < Infinity ? `Finishes in ${countdown(finishAt - Date.now())}` : "";
    return [conditions.paused ? "Paused by the host" : "", finish].filter(Boolean).join(" · ");
  }

  #renderStatus() {
    const { loss, refusal, admitCode, link, quizState } = this.session;
    const code = refusal?.code === WAITING ? admitCode : "";
    // The code is shown large, so the message need not repeat it.
    const reason = (refusal?.message ?? "").replace(code, "").trimEnd();
    say("code", loss ? "" : code);
    say(
      "trouble-text",
      loss ? `${loss}.${link.isFinished ? "" : " Reconnecting…"}` : capitalized(reason),
    );
    byId("trouble").hidden =
      !(loss || refusal) || (this.session.isStandaloneQuiz && quizState?.phase === "Over");
  }

  #renderSide() {
    const { activity, invitation, isOver } = this.session;
    byId("side").hidden = !this.hasSide;
    byId("invitation").hidden = isOver;
    say("leaders-title", isOver ? "Final standings" : activity?.leaders.length ? "Leaders" : "");
    if (!activity || activity === this.#listed) return;
    this.#listed = activity;
    const place = (/** @type {number} */ standing) =>
      1 + activity.leaders.filter((other) => other.standing > standing).length;
    const ways = invitation ? waysToJoin(invitation) : [];
    // The query makes the browser fetch the code again when the server's address has changed.
    const code = `qr.svg?${encodeURIComponent(invitation?.web_url ?? "")}`;
    if (byId("qr").getAttribute("src") !== code) byId("qr").setAttribute("src", code);
    byId("ways").replaceChildren(...ways.map((way) => make("li", way)));
    byId("leaders").replaceChildren(
      ...activity.leaders.map(({ name, standing }) => rankRow(place(standing), name, standing)),
    );
  }
}

/** @param {Invitation} invitation */
function waysToJoin({ host, game_port, web_url, ssh_port }) {
  const bracketed = host.includes(":") ? `[${host}]` : host;
  const ways = [
    `termplace join ${game_port === DEFAULT_PORT ? host : `${bracketed}:${game_port}`}`,
  ];
  if (web_url) ways.push(web_url);
  if (ssh_port) ways.push(`ssh -p ${ssh_port} NAME@${host}`);
  return ways;
}
