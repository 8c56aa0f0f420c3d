// The header, and what is said over the canvas: trouble, the host's announcement, and loading.

/** @import { Session } from "../session/session.js" */
import { countdown, dotted, explain, percentage, t } from "../session/text.js";
import { byId, fitText, say } from "./dom.js";
import { REACTION_MS, setMeaning } from "./taps.js";

const PUT_AWAY_KEY = "termplace announcement";

export class Notices {
  /** The announcement that has been put away. @type {string | null} */
  #putAway;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#putAway = session.cx.tabStore.get(PUT_AWAY_KEY);
    byId("close-banner").onclick = () => this.#setPutAway(session.board.conditions.banner);
    byId("play").onclick = () => {
      if (session.sentAwayFor === "Revoked") session.player.forget();
      history.replaceState(null, "", location.pathname + location.hash);
      location.reload();
    };
  }

  get isBannerPutAway() {
    return this.#putAway === this.#session.board.conditions.banner;
  }

  showBanner() {
    this.#setPutAway(null);
  }

  render() {
    this.#renderHeader();
    this.#renderTrouble();
    this.#renderLoading();
    say("toast", this.#session.toast);
    const { banner } = this.#session.board.conditions;
    if (banner && this.#putAway && !this.isBannerPutAway) this.showBanner();
    byId("banner").hidden = !banner || this.isBannerPutAway;
    say("banner-text", banner);
    fitText(byId("banner-text"));
    setMeaning(byId("banner"), banner, REACTION_MS);
  }

  #renderHeader() {
    const { board, player, contestant, isUp, onlyWatches, isFinished } = this.#session;
    say(
      "title",
      dotted(titleOf(this.#session), board.round > 1 && t("state.round", { round: board.round })),
    );
    say("state", this.#state());
    const online = t("header.online", { count: board.online });
    const { name, team } = player;
    const own = dotted(team ? ["", name, " (", team, ")"] : name, online);
    const presence = player.isJoined ? own : online;
    say("presence", isUp ? presence : t(contestant.isFinal ? "header.gameOver" : "header.offline"));
    // After a standalone game there is no server to reload from.
    byId("play").hidden =
      !(onlyWatches || isFinished) ||
      contestant.isFinal ||
      this.#session.sentAwayFor === "Uninvited";
    setMeaning(byId("play"), byId("play").hidden);
  }

  #state() {
    const { isOver, finishInMs, conditions } = this.#session.board;
    const finish = finishInMs < Infinity && t("state.finishesIn", { time: countdown(finishInMs) });
    const state = isOver ? [t("state.finished")] : [conditions.paused && t("state.paused"), finish];
    return dotted(...state);
  }

  #renderTrouble() {
    const { player, contestant, loss } = this.#session;
    const code = loss ? "" : player.admitCode;
    // While a quiz is shown, it has the news of an accepted answer itself.
    const news = contestant.state && !contestant.sitsOut ? "" : contestant.overruling;
    const text = describeTrouble(this.#session) || news;
    say("trouble-text", text);
    say("code", code);
    byId("trouble").hidden = !text;
  }

  /** A canvas that takes the place of one on screen loads unseen, unless it is slow. */
  #renderLoading() {
    const { board, feed, loss } = this.#session;
    const download = feed.download?.isRunning ? feed.download : null;
    const progress = download?.progress ?? 0;
    byId("loading").hidden = board.canvas ? progress === 0 : loss !== "";
    const share = percentage(100 * progress);
    say("loading-text", t(download ? "notice.loading" : "notice.connecting", { share }));
    byId("loaded").setAttribute("value", String(progress));
  }

  /** @param {string | null} banner */
  #setPutAway(banner) {
    this.#putAway = banner;
    this.#session.cx.tabStore.set(PUT_AWAY_KEY, banner);
  }
}

/**
 * What keeps the player from playing, if anything does.
 * @param {Session} session
 */
export function describeTrouble({ loss, isFinished, player, board }) {
  if (loss) return isFinished ? loss : t("notice.reconnecting", { why: loss });
  if (player.refusal && !player.needsName) return explain(player.refusal);
  if (!board.adminProgress?.holds_placing) return "";
  const { doing, percent } = board.adminProgress;
  return t("notice.hostBusy", { doing, share: percentage(percent) });
}

/** @param {Session} session */
export function titleOf({ board, contestant }) {
  return board.settings.title || (contestant.isStandalone ? t("header.quiz") : "termplace");
}
