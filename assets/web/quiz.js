// The quiz: the question, the buzzer, the answer and the ranking.

/** @import { Rank, Show } from "./types" */
/** @import { Session } from "./session.js" */
import { byId, countdown, make, rankRow, say } from "./dom.js";

/** Keys that come this close together are one burst of typing. */
const TYPING_GAP_MS = 700;

export class Quiz {
  #typingUntil = 0;
  /** @type {Show | null} */
  #drawn = null;
  /** What the player has done in one round. It is dropped with the round. */
  #hand = { round: 0, hasBuzzed: false, guess: "", isSent: false };
  #input = /** @type {HTMLInputElement} */ (byId("answer"));

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    // A finger buzzes on the way down. Phones open their keyboard only on the way up.
    byId("buzzer").onpointerdown = () => this.#buzz();
    byId("buzzer").onclick = () => this.#buzzAndType();
    byId("sit-out").onclick = () => session.compete(false);
    byId("rejoin").onclick = () => session.compete(true);
    byId("answering").onsubmit = (event) => {
      event.preventDefault();
      this.#hand.guess = this.#input.value.trim();
      this.render();
    };
  }

  get #show() {
    return this.session.competes ? this.session.show : null;
  }

  get #mayBuzz() {
    return this.#show?.phase === "Open" && this.session.isUp && this.#show.own?.blocked === false;
  }

  get #hasFloor() {
    return this.session.name !== "" && detail(this.#show).Answering === this.session.name;
  }

  /**
   * Returns whether the key was for the quiz. A beaten player's typing goes nowhere, also if
   * it runs on into the next round, where a space in it would buzz.
   * @param {KeyboardEvent} event
   */
  handleKey({ key }) {
    const isBeaten =
      this.#show && this.#hand.hasBuzzed && !this.#hand.isSent && !this.#mayBuzz && !this.#hasFloor;
    if (isBeaten || Date.now() < this.#typingUntil) {
      if (key !== " ") this.#typingUntil = Date.now() + TYPING_GAP_MS;
      return true;
    }
    const choice = this.#show?.choices[Number(key) - 1];
    if (key === " " && this.#mayBuzz) this.#buzzAndType();
    else if (choice && (this.#mayBuzz || this.#hasFloor)) this.#choose(choice);
    else return false;
    return true;
  }

  render() {
    const [show, { isWholeGame, showEndsAt }] = [this.#show, this.session];
    document.body.classList.toggle("whole-game", isWholeGame);
    document.body.classList.toggle("quizzing", show !== null);
    byId("quiz").hidden = !show;
    byId("rejoin").hidden = this.session.competes;
    if (!show) return;
    if (show.round !== this.#hand.round)
      [this.#hand, this.#input.value] = [
        { round: show.round, hasBuzzed: false, guess: "", isSent: false },
        "",
      ];
    this.#sendGuess();
    if (show !== this.#drawn) this.#renderLists((this.#drawn = show));
    const isTimed = show.phase === "Open" || detail(show).Answering !== undefined;
    const isTyping =
      !show.choices.length && (this.#hasFloor || (this.#mayBuzz && this.#hand.hasBuzzed));
    Object.assign(byId("timer"), {
      max: Math.max(1, show.length_ms),
      value: isTimed ? showEndsAt - Date.now() : 0,
    });
    Object.assign(byId("buzzer"), {
      disabled: !this.#mayBuzz,
      hidden: !show.own || !show.question || this.#hasFloor,
    });
    byId("sit-out").hidden = isWholeGame || !show.own;
    byId("answering").hidden = !isTyping;
    if (isTyping && this.#hasFloor) this.#input.focus();
    const [words, tone] = this.#verdict(show);
    say("verdict", words);
    byId("verdict").dataset.tone = tone;
  }

  /** @param {Show} show */
  #renderLists(show) {
    const wrong = show.attempts
      .filter(({ correct, answer }) => !correct && answer)
      .map(({ answer }) => answer);
    const rules = `The fastest to buzz answers. Right: +5${this.#prize}. Wrong: -1.`;
    say("quiz-title", show.question ? `Question ${show.number} of ${show.total}` : "Buzzer quiz");
    say("question", show.question || (show.phase === "Over" ? "Final ranking" : rules));
    say("tried", show.choices.length ? "" : wrong.map((answer) => `✗ ${answer}`).join("  "));
    const choices = show.choices.map((choice, index) => {
      const button = Object.assign(
        make("button", `${wrong.includes(choice) ? "✗" : `${index + 1}.`} ${choice}`),
        { onclick: () => this.#choose(choice) },
      );
      button.dataset.tone =
        choice === detail(show).Revealed ? "good" : wrong.includes(choice) ? "danger" : "plain";
      return button;
    });
    const row = (/** @type {Rank} */ { place, name, score, blocked, present }) => {
      const row = rankRow(place, `${name}${blocked ? " ✗" : ""}`, score);
      row.classList.toggle("own", name === show.own?.name);
      row.classList.toggle("out", blocked || !present);
      return row;
    };
    const unlisted =
      show.own && !show.ranking.some(({ name }) => name === show.own?.name) ? [show.own] : [];
    byId("choices").replaceChildren(...choices);
    byId("ranking").replaceChildren(...[...show.ranking, ...unlisted].map(row));
  }

  get #prize() {
    return this.session.isWholeGame ? "" : " and a bonus pixel";
  }

  /**
   * @param {Show} show
   * @returns {string[]} The words, and their tone.
   */
  #verdict(show) {
    const [{ Answering, Revealed }, last] = [detail(show), show.attempts.at(-1)];
    const isOwn = last?.name === this.session.name;
    if (show.phase === "Lobby")
      return [`Waiting for ${(show.seats ?? 0) - show.ranking.length} more`, "plain"];
    if (show.phase === "Starting")
      return [
        `Fingers on buzzers: ${countdown(Math.max(1, this.session.showEndsAt - Date.now()))}`,
        "warning",
      ];
    if (show.phase === "Open")
      return [
        show.own?.blocked ? "Your buzzer is blocked for this question" : "The buzzers are open",
        "plain",
      ];
    if (show.phase === "Over")
      return [
        `★ ${show.ranking
          .filter(({ place }) => place === 1)
          .map(({ name }) => name)
          .join(", ")} ★`,
        "good",
      ];
    if (Answering !== undefined)
      return this.#hasFloor
        ? ["You were first! Your answer?", "warning"]
        : [`${Answering} is answering…`, "plain"];
    if (last?.correct)
      return [isOwn ? `Right! +5${this.#prize}` : `${last.name} is right: ${Revealed}`, "good"];
    if (Revealed !== undefined) return [`Nobody got it. The answer: ${Revealed}`, "danger"];
    return [isOwn ? "Wrong: -1" : `${last?.name} is wrong`, "danger"];
  }

  #buzz() {
    if (!this.#mayBuzz || !this.#show) return;
    this.session.link.send({ Buzz: { round: this.#show.round } });
    this.#hand.hasBuzzed = true;
  }

  #buzzAndType() {
    this.#buzz();
    this.render();
    this.#input.focus();
  }

  /** @param {string} choice */
  #choose(choice) {
    if (!this.#mayBuzz && !this.#hasFloor) return;
    this.#buzz();
    this.#hand.guess = choice;
    this.#sendGuess();
  }

  /** What was entered before the floor was given goes out when it is. */
  #sendGuess() {
    const { round, guess, isSent } = this.#hand;
    if (!this.session.isUp) this.#hand.isSent = false;
    if (!guess || isSent || !this.#hasFloor) return;
    this.session.link.send({ Guess: { round, text: guess } });
    this.#hand.isSent = true;
  }
}

/**
 * The name or the answer that a phase carries.
 * @param {Show | null} show
 */
function detail(show) {
  return typeof show?.phase === "object" ? show.phase : {};
}
