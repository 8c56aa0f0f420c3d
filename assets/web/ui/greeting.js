// Asking a newcomer for a name.

/** @import { Session } from "../session/session.js" */
import { NAME_COLUMNS } from "../generated/constants.js";
import { capitalized } from "../session/text.js";
import { Dialog } from "./dialog.js";
import { byId, inputById, say } from "./dom.js";

export class Greeting {
  #dialog = new Dialog("greeting");
  #isEmpty = false;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const input = inputById("name");
    // The server counts the columns. The field counts UTF-16 units, of which an emoji has many.
    input.maxLength = 8 * NAME_COLUMNS;
    byId("naming").onsubmit = (event) => {
      event.preventDefault();
      this.#isEmpty = input.value.trim() === "";
      if (this.#isEmpty) input.focus();
      else session.player.joinAs(input.value.trim());
    };
    byId("watch").onclick = this.#dialog.element.oncancel = () => (location.search = "watch");
  }

  /** The dialog stays until the server has answered, so that a refusal is seen beside the name. */
  render() {
    const { player, contestant, isUp, onlyWatches } = this.#session;
    const isAnswered = !player.needsName && (player.isJoined || player.refusal !== null);
    if (onlyWatches || isAnswered || contestant.isFinal) this.#dialog.close();
    else if (isUp && player.needsName) this.#dialog.open();
    const refusal = capitalized(player.refusal?.message ?? "");
    const problem = this.#isEmpty ? "Type a name first" : refusal;
    say("name-problem", isUp ? problem : "The connection is lost. Reconnecting…");
  }
}
