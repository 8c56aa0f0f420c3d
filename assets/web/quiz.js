// The quiz: the question, the buzzer, the answer and the ranking.

/** @import { Rank, QuizState } from "./types" */
/** @import { Session } from "./session.js" */
import { byId, countdown, make, rankRow, say } from "./dom.js";

/** Keys that come this close together are one burst of typing. */
const TYPING_GAP_MS = 700;

export class Quiz {
  #typingUntil = 0;
  /** @type {QuizState | null} */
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

  get #quizState() {
    return this.session.takesPartInQuiz ? this.session.quizState : null;
  }

  get #mayBuzz() {
    return (
      this.#quizState?.phase === "Open" &&
      this.session.isUp &&
      this.#quizState.own?.blocked === false
    );
  }

  get #hasFloor() {
    return this.session.name !== "" && detail(this.#quizState).Answering === this.session.name;
  }

  /**
   * Returns whether the key was for the quiz. A beaten player's typing goes nowhere, also if
   * it runs on into the next round, where a space in it would buzz.
   * @param {KeyboardEvent} event
   */
  handleKey({ key }) {
    const isBeaten =
      this.#quizState &&
      this.#hand.hasBuzzed &&
      !this.#hand.isSent &&
      !this.#mayBuzz &&
      !this.#hasFloor;
    if (isBeaten || Date.now() < this.#typingUntil) {
      if (key !== " ") this.#typingUntil = Date.now() + TYPING_GAP_MS;
      return true;
    }
    const choice = this.#quizState?.choices[Number(key) - 1];
    if (key === " " && this.#mayBuzz) this.#buzzAndType();
    else if (choice && (this.#mayBuzz || this.#hasFloor)) this.#choose(choice);
    else return false;
    return true;
  }

  render() {
    const [quizState, { isStandaloneQuiz, phaseEndsAt }] = [this.#quizState, this.session];
    document.body.classList.toggle("whole-game", isStandaloneQuiz);
    document.body.classList.toggle("quizzing", quizState !== null);
    byId("quiz").hidden = !quizState;
    byId("rejoin").hidden = this.session.takesPartInQuiz;
    if (!quizState) return;
    if (quizState.round !== this.#hand.round)
      [this.#hand, this.#input.value] = [
        { round: quizState.round, hasBuzzed: false, guess: "", isSent: false },
        "",
      ];
    this.#sendGuess();
    if (quizState !== this.#drawn) this.#renderLists((this.#drawn = quizState));
    const isTimed = quizState.phase === "Open" || detail(quizState).Answering !== undefined;
    const isTyping =
      !quizState.choices.length && (this.#hasFloor || (this.#mayBuzz && this.#hand.hasBuzzed));
    Object.assign(byId("timer"), {
      max: Math.max(1, quizState.length_ms),
      value: isTimed ? phaseEndsAt - Date.now() : 0,
    });
    Object.assign(byId("buzzer"), {
      disabled: !this.#mayBuzz,
      hidden: !quizState.own || !quizState.question || this.#hasFloor,
    });
    byId("sit-out").hidden = isStandaloneQuiz || !quizState.own;
    byId("answering").hidden = !isTyping;
    if (isTyping && this.#hasFloor) this.#input.focus();
    const [words, tone] = this.#verdict(quizState);
    say("verdict", words);
    byId("verdict").dataset.tone = tone;
  }

  /** @param {QuizState} quizState */
  #renderLists(quizState) {
    const wrong = quizState.attempts
      .filter(({ correct, answer }) => !correct && answer)
      .map(({ answer }) => answer);
    const rules = `The fastest to buzz answers. Right: +5${this.#prize}. Wrong: -1.`;
    say(
      "quiz-title",
      quizState.question ? `Question ${quizState.number} of ${quizState.total}` : "Buzzer quiz",
    );
    say("question", quizState.question || (quizState.phase === "Over" ? "Final ranking" : rules));
    say("tried", quizState.choices.length ? "" : wrong.map((answer) => `✗ ${answer}`).join("  "));
    const choices = quizState.choices.map((choice, index) => {
      const button = Object.assign(
        make("button", `${wrong.includes(choice) ? "✗" : `${index + 1}.`} ${choice}`),
        { onclick: () => this.#choose(choice) },
      );
      button.dataset.tone =
        choice === detail(quizState).Revealed
          ? "good"
          : wrong.includes(choice)
            ? "danger"
            : "plain";
      return button;
    });
    const row = (/** @type {Rank} */ { place, name, score, blocked, present }) => {
      const row = rankRow(place, `${name}${blocked ? " ✗" : ""}`, score);
      row.classList.toggle("own", name === quizState.own?.name);
      row.classList.toggle("out", blocked || !present);
      return row;
    };
    const unlisted =
      quizState.own && !quizState.ranking.some(({ name }) => name === quizState.own?.name)
        ? [quizState.own]
        : [];
    byId("choices").replaceChildren(...choices);
    byId("ranking").replaceChildren(...[...quizState.ranking, ...unlisted].map(row));
  }

  get #prize() {
    return this.session.isStandaloneQuiz ? "" : " and a bonus pixel";
  }

  /**
   * @param {QuizState} quizState
   * @returns {string[]} The words, and their tone.
   */
  #verdict(quizState) {
    const [{ Answering, Revealed }, last] = [detail(quizState), quizState.attempts.at(-1)];
    const isOwn = last?.name === this.session.name;
    if (quizState.phase === "Lobby")
      return [`Waiting for ${(quizState.seats ?? 0) - quizState.ranking.length} more`, "plain"];
    if (quizState.phase === "Starting")
      return [
        `Fingers on buzzers: ${countdown(Math.max(1, this.session.phaseEndsAt - Date.now()))}`,
        "warning",
      ];
    if (quizState.phase === "Open")
      return [
        quizState.own?.blocked
          ? "Your buzzer is blocked for this question"
          : "The buzzers are open",
        "plain",
      ];
    if (quizState.phase === "Over")
      return [
        `★ ${quizState.ranking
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
    if (!this.#mayBuzz || !this.#quizState) return;
    this.session.link.send({ Buzz: { round: this.#quizState.round } });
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
 * @param {QuizState | null} quizState
 */
function detail(quizState) {
  return typeof quizState?.phase === "object" ? quizState.phase : {};
}
