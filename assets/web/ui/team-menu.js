// The dialog in which a player picks their team.

/** @import { Session } from "../session/session.js" */
import { plain, t } from "../session/text.js";
import { Dialog } from "./dialog.js";
import { byId, make } from "./dom.js";
import { REACTION_MS, setMeaning } from "./taps.js";

export class TeamMenu {
  #dialog = new Dialog("team-menu");
  #hasJoined = false;
  /** @type {string[]} */
  #listed = [];
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  get isOpen() {
    return this.#dialog.isOpen;
  }

  /** Whether there are teams, and the player is in none. */
  get isDue() {
    const { player, board } = this.#session;
    return player.isJoined && player.team === null && board.teams.length > 0 && !board.isOver;
  }

  open() {
    this.#dialog.open();
  }

  /** It opens by itself only as the player comes to a round. Later it would come up under a finger. */
  render() {
    const { player, board, subscriptions } = this.#session;
    if (this.#listed !== board.teams) this.#build(board.teams);
    if (!this.#hasJoined && this.isDue) this.open();
    this.#hasJoined = !board.isOver && (this.#hasJoined || player.isJoined);
    if (!board.teams.length) this.#dialog.close();
    byId("team-list")
      .querySelectorAll("small")
      .forEach((count, index) => {
        count.parentElement?.setAttribute(
          "aria-pressed",
          String(board.teams[index] === player.team),
        );
        const members = subscriptions.teams.find(
          ({ name }) => name === board.teams[index],
        )?.members;
        count.textContent =
          members === undefined ? "" : plain(t("team.members", { count: members }));
      });
  }

  /** @param {string[]} teams */
  #build(teams) {
    this.#listed = teams;
    const buttons = teams.map((team) => {
      const button = make("button", make("bdi", team), make("small"));
      button.onclick = () => {
        this.#session.placer.pickTeam(team);
        this.#dialog.close();
      };
      return button;
    });
    byId("team-list").replaceChildren(...buttons);
    setMeaning(byId("team-list"), teams, this.isOpen ? REACTION_MS : 0);
  }
}
