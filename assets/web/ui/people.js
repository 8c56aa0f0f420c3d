// The panel with the teams, the leaders, those online, the latest pixels and the ways to join.

/** @import { Activity, Position as Point } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
/** @import { Mode } from "./layout.js" */
/** @import { Press } from "./taps.js" */
import { ago, colorName, coordinates, percentage, plain, t } from "../session/text.js";
import { byId, css, make, say } from "./dom.js";
import { renderInvitation } from "./invitation.js";
import { DESKTOP } from "./layout.js";
import { ranked, rankRow } from "./ranking.js";
import { markRearranged, setMeaning } from "./taps.js";

export class People {
  #isOpen = DESKTOP.matches;
  /** @type {Activity | null} */
  #listed = null;
  #session;
  #press;
  #goTo;

  /**
   * @param {Session} session
   * @param {Press} press
   * @param {(pixel: Point) => void} goTo
   */
  constructor(session, press, goTo) {
    this.#session = session;
    this.#press = press;
    this.#goTo = goTo;
    byId("show-people").onclick = () => this.toggle();
    byId("invitation").toggleAttribute("open", session.onlyWatches);
    DESKTOP.onchange = () => (this.#isOpen = DESKTOP.matches);
  }

  get isShown() {
    return byId("people").offsetWidth > 0;
  }

  /** Whether a player has opened it over the canvas. */
  get isCovering() {
    return this.#isOpen && !DESKTOP.matches;
  }

  toggle() {
    this.#isOpen = !this.#isOpen;
    markRearranged();
  }

  /** Closes the panel where it covers the canvas. */
  makeWay() {
    if (this.isCovering) this.toggle();
  }

  /** @param {Mode} mode */
  render(mode) {
    const { activity, invitation } = this.#session.subscriptions;
    document.body.classList.toggle("shows-people", this.#isOpen);
    byId("show-people").setAttribute("aria-expanded", String(this.#isOpen));
    document.body.classList.toggle("is-covered", this.isCovering);
    this.#renderOwnScore();
    say("leaders-title", t(mode === "final" ? "people.final" : "people.leaders"));
    if (!activity || activity === this.#listed || this.#press.isDown) return;
    this.#listed = activity;
    this.#renderTeams(activity);
    this.#renderLeaders(activity);
    this.#renderOnline(activity);
    this.#renderLatest(activity);
    if (invitation) renderInvitation(invitation);
  }

  #renderOwnScore() {
    const { ownScore, player, board } = this.#session;
    const { place, score } = ownScore.latest ?? {};
    say("own-place", place ? t("header.place", { place }) : "");
    say("own-count", score ? t("header.pixels", { count: score.standing }) : "");
    const swatch = board.palette[board.teamColors.get(player.team ?? "") ?? -1];
    byId("show-people").style.setProperty("--team", swatch ? css(swatch) : null);
  }

  /** @param {Activity} activity */
  #renderTeams({ scoring }) {
    const { subscriptions, player, board } = this.#session;
    const byTemplate = scoring === "Template";
    const teams = [...subscriptions.teams].sort((a, b) => a.place - b.place);
    const rows = teams.map(({ name, place, score, template_percent: percent }) => {
      const figure = byTemplate ? (percent ?? 0) : score.standing;
      const row = rankRow({ place, name, score: figure }, name === player.team);
      const color = board.teamColors.get(name);
      if (color !== undefined) row.style.boxShadow = `inset 0.25em 0 ${css(board.palette[color])}`;
      if (byTemplate) row.lastElementChild?.replaceChildren(percentage(figure));
      else if (percent !== null)
        row.append(
          Object.assign(make("em", percentage(percent)), { title: plain(t("people.ofTemplate")) }),
        );
      return row;
    });
    say("teams-title", t(byTemplate ? "people.teamsByTemplate" : "people.teamsByPixels"));
    byId("teams").replaceChildren(...rows);
    byId("teams-part").hidden = rows.length === 0;
    document.body.classList.toggle("has-teams", rows.length > 0);
  }

  /** @param {Activity} activity */
  #renderLeaders({ leaders }) {
    const [{ name }, own] = [this.#session.player, this.#session.ownScore.latest];
    const rows = ranked(leaders, ({ standing }) => standing).map(({ row, ...rank }) =>
      rankRow({ ...rank, name: row.name }, row.name === name),
    );
    if (own?.place && !leaders.some((it) => it.name === name))
      rows.push(rankRow({ place: own.place, name, score: own.score.standing }, true));
    byId("leaders").replaceChildren(...rows);
  }

  /** @param {Activity} activity */
  #renderOnline({ online }) {
    const unlisted = this.#session.board.online - online.length;
    const names =
      unlisted > 0 && online.length
        ? [...online, plain(t("people.more", { count: unlisted }))]
        : online;
    byId("online").replaceChildren(...names.map((name) => make("li", make("bdi", name))));
  }

  /**
   * The buttons are kept and filled again, so that the one with the focus stays.
   * @param {Activity} activity
   */
  #renderLatest({ recent }) {
    const list = byId("latest");
    while (list.children.length > recent.length) list.lastChild?.remove();
    recent.forEach(({ name, pixel, age_ms }, index) => {
      const button = list.querySelectorAll("button")[index] ?? list.appendChild(make("button"));
      const [chip, swatch] = [make("i"), this.#session.board.palette[pixel.color]];
      chip.style.backgroundColor = css(swatch);
      chip.title = colorName(swatch);
      chip.setAttribute("role", "img");
      const when = `${coordinates(pixel)} · ${ago(age_ms)}`;
      button.replaceChildren(chip, make("span", make("bdi", name)), make("small", when));
      button.onclick = () => {
        this.makeWay();
        this.#goTo(pixel);
      };
      setMeaning(button, coordinates(pixel));
    });
  }
}
