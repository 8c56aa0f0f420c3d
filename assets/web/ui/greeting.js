// Asking a newcomer who they are: a name, whether they are the player who has it, or a link code.

/** @import { Session } from "../session/session.js" */
import { NAME_COLUMNS } from "../generated/constants.js";
import { explain, t } from "../session/text.js";
import { Dialog } from "./dialog.js";
import { byId, inputById, say } from "./dom.js";
import { describeTrouble } from "./notices.js";
import { REACTION_MS, setMeaning } from "./taps.js";

export class Greeting {
  #dialogs = {
    name: new Dialog("greeting"),
    returning: new Dialog("returning"),
    code: new Dialog("linking"),
  };
  /** What the person has turned to, until the server's next refusal. @type {"name" | "code" | "none" | null} */
  #chosen = null;
  /** The refusal that they have turned from. */
  #answered = "";
  #isEmpty = false;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#listenForName();
    this.#listenForCode();
    byId("claim").onclick = () =>
      session.player.refusal?.reason === "NameKnown"
        ? session.player.claim()
        : (this.#chosen = "code");
    byId("other-name").onclick = () => (this.#chosen = "name");
    this.#dialogs.returning.element.addEventListener("cancel", () => (this.#chosen = "none"));
    this.#dialogs.returning.element.addEventListener("click", () => {
      if (!this.#dialogs.returning.isOpen) this.#chosen = "none";
    });
    byId("trouble-action").onclick = () => (this.#chosen = this.#isReturning ? null : "name");
  }

  /** A dialog stays until the server has answered, so that a refusal is seen beside what was typed. */
  render() {
    const { player, isUp } = this.#session;
    const [{ refusal }, lost] = [player, describeTrouble(this.#session)];
    const reason = refusal?.reason ?? "";
    if (reason !== this.#answered || player.isJoined)
      this.#chosen = reason === "WrongCode" ? "code" : null;
    this.#answered = reason;
    const shown = this.#shown();
    for (const [name, dialog] of Object.entries(this.#dialogs)) if (name !== shown) dialog.close();
    if (shown && isUp) this.#dialogs[shown].open();
    const problem = refusal?.reason === "BadName" ? explain(refusal) : "";
    say("name-problem", isUp ? (this.#isEmpty ? t("join.noName") : problem) : lost);
    say("link-problem", isUp ? this.#codeProblem() : lost);
    this.#renderReturning();
    byId("trouble-action").hidden = !isUp || !(this.#isReturning || reason === "Waiting");
    say("trouble-action", t(this.#isReturning ? "join.answer" : "join.changeName"));
  }

  get #isReturning() {
    return ["NameKnown", "Claimed", "WrongCode"].includes(
      this.#session.player.refusal?.reason ?? "",
    );
  }

  #shown() {
    const { player, contestant, onlyWatches, isFinished } = this.#session;
    if (
      onlyWatches ||
      isFinished ||
      player.isJoined ||
      contestant.isFinal ||
      this.#chosen === "none"
    )
      return null;
    if (this.#chosen) return this.#chosen;
    if (player.awaitsCode)
      return player.refusal && !this.#isReturning ? null : player.admitCode ? "returning" : "code";
    if (player.needsName || (!player.refusal && this.#dialogs.name.isOpen)) return "name";
    return this.#isReturning ? "returning" : null;
  }

  #listenForName() {
    const input = inputById("name");
    // The server counts the columns. The field counts UTF-16 units, of which an emoji has many.
    input.maxLength = 8 * NAME_COLUMNS;
    byId("naming").onsubmit = (event) => {
      event.preventDefault();
      this.#isEmpty = input.value.trim() === "";
      if (this.#isEmpty) return input.focus();
      this.#session.player.joinAs(input.value.trim());
      this.#chosen = null;
    };
    byId("have-code").onclick = () => (this.#chosen = "code");
    byId("watch").onclick = this.#dialogs.name.element.oncancel = () => {
      if (this.#session.player.needsName) location.search = "watch";
      else this.#chosen = "none";
    };
  }

  #listenForCode() {
    const input = inputById("link-code");
    input.value = this.#session.givenCode ?? "";
    byId("link-form").onsubmit = (event) => {
      event.preventDefault();
      this.#session.player.link(input.value);
    };
    byId("cancel-link").onclick = this.#dialogs.code.element.oncancel = () => {
      const { awaitsCode, refusal } = this.#session.player;
      if (!awaitsCode && refusal?.reason !== "WrongCode") return (this.#chosen = null);
      location.reload();
    };
  }

  #codeProblem() {
    const { refusal, awaitsCode, storedName } = this.#session.player;
    if (refusal?.reason === "WrongCode") return explain(refusal);
    return awaitsCode && storedName ? t("join.stopsBeing", { name: storedName }) : "";
  }

  #renderReturning() {
    const { refusal, admitCode } = this.#session.player;
    const isAsked = refusal?.reason === "NameKnown";
    const why = refusal ? explain(refusal) : "";
    say("returning-text", isAsked ? t("join.isThatYou", { why }) : why);
    say("claim-code", admitCode);
    say("claim", t(isAsked ? "join.thatIsMe" : "join.haveCode"));
    say("other-name", t(isAsked ? "join.notMe" : "join.otherName"));
    setMeaning(byId("claim"), isAsked, isAsked ? 0 : REACTION_MS);
  }
}
