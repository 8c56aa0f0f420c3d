// The player's part in a quiz.

/** @import { Overruling, QuizState, Rank } from "../generated/messages" */
/** @import { Player } from "./player.js" */
/** @import { Context, Phrase } from "./types" */
import { OVERRULING_SHOWN_MS } from "../generated/constants.js";
import { t } from "./text.js";

const [SITS_OUT_KEY, RANK_KEY] = ["termplace sits out", "termplace rank"];

export class Contestant {
  /** @type {QuizState | null} */
  state = null;
  /** What the player has done since the question last opened. */
  #moves = { round: 0, hasBuzzed: false, guess: "", isSent: false };
  #phaseEndsAt = 0;
  /** @type {{ text: Phrase, until: number }} */
  #overruling = { text: "", until: 0 };
  #cx;
  #player;

  /**
   * @param {Context} cx
   * @param {Player} player
   */
  constructor(cx, player) {
    this.#cx = cx;
    this.#player = player;
    this.sitsOut = cx.tabStore.get(SITS_OUT_KEY) === true;
  }

  get isStandalone() {
    return typeof this.state?.seats === "number";
  }

  /** Whether a standalone game has ended. */
  get isFinal() {
    return this.isStandalone && this.state?.phase === "Over";
  }

  get phaseLeftMs() {
    return Math.max(0, this.#phaseEndsAt - this.#cx.now());
  }

  get isForEveryone() {
    return this.state?.mode === "Everyone";
  }

  /** The name of whoever has won the buzz. */
  get answerer() {
    return typeof this.state?.phase === "object" ? this.state.phase.Answering : undefined;
  }

  /**
   * The player's rank. Once a standalone game is over, no server is left to say which that is.
   * @returns {Rank | null}
   */
  get own() {
    if (this.state?.own || !this.isFinal) return this.state?.own ?? null;
    const last = /** @type {(Rank & { isFinal: boolean }) | null} */ (
      this.#cx.tabStore.get(RANK_KEY)
    );
    const listed = this.state?.ranking.find((rank) => rank.name === last?.name);
    return listed ?? (last?.isFinal ? last : null);
  }

  /** What the player has answered, whether or not it has arrived. */
  get ownAnswer() {
    return this.state?.own_answer?.text ?? this.#moves.guess;
  }

  get #isOpen() {
    const isIn = this.#player.isJoined && !this.sitsOut && this.own?.blocked === false;
    return isIn && this.state?.phase === "Open";
  }

  get mayBuzz() {
    return this.#isOpen && !this.isForEveryone;
  }

  get hasFloor() {
    return this.#player.isJoined && this.answerer === this.#player.name;
  }

  get mayAnswer() {
    return (this.#isOpen || this.hasFloor) && !this.ownAnswer;
  }

  /** Whether the player has buzzed, and somebody else was first. */
  get isBeaten() {
    const { hasBuzzed, isSent } = this.#moves;
    return this.state !== null && hasBuzzed && !isSent && !this.mayBuzz && !this.hasFloor;
  }

  /** The news of an answer that the host has just accepted, if there is any. */
  get overruling() {
    return this.#cx.now() < this.#overruling.until ? this.#overruling.text : "";
  }

  /** The answers to this question that were wrong. */
  get wrongAnswers() {
    return (
      this.state?.attempts.flatMap(({ correct, answer }) => (!correct && answer ? [answer] : [])) ??
      []
    );
  }

  /**
   * The choice that a key means: by its label, or by its text if that is the key alone.
   * @param {string} key
   */
  choiceFor(key) {
    const { choices = [], labels = "" } = this.state ?? {};
    const starting = choices.filter((choice) => choice.startsWith(key));
    const byText = starting.length === 1 && starting[0] === key ? key : undefined;
    const byNumber = /^[0-9A-Z]*$/.test(labels) ? undefined : choices[Number(key) - 1];
    return choices[[...labels].indexOf(key.toUpperCase())] ?? byText ?? byNumber;
  }

  /** @param {boolean} sitsOut */
  sitOut(sitsOut) {
    this.sitsOut = sitsOut;
    this.#cx.tabStore.set(SITS_OUT_KEY, sitsOut);
    this.#cx.send({ Compete: !sitsOut });
  }

  buzz() {
    if (!this.mayBuzz || this.#moves.hasBuzzed) return;
    this.#moves.hasBuzzed = true;
    this.#cx.send({ Move: { Buzz: this.#moves.round } });
  }

  /**
   * Buzzes if need be. The answer goes out once it is the player's turn.
   * @param {string} guess
   */
  answer(guess) {
    const isRuledOut = this.state?.choices.includes(guess) && this.wrongAnswers.includes(guess);
    if (!guess || !this.mayAnswer || isRuledOut) return;
    this.buzz();
    this.#moves.guess = guess;
    this.#sendGuess();
  }

  /** If a quiz is on, its state follows. A buzz or a guess may have been lost with the last connection. */
  handleConnected() {
    if (!this.isStandalone) this.state = null;
    Object.assign(this.#moves, { hasBuzzed: false, isSent: false });
    this.#cx.send({ Compete: !this.sitsOut });
  }

  handleJoined() {
    if (this.sitsOut && !this.state) this.sitOut(false);
    if (this.#moves.guess) this.buzz();
    this.#sendGuess();
  }

  /** @param {QuizState | null} state */
  handleState(state) {
    this.state = state;
    if (state?.own) this.#cx.tabStore.set(RANK_KEY, { ...state.own, isFinal: this.isFinal });
    this.#phaseEndsAt = this.#cx.now() + (state?.left_ms ?? 0);
    const round = state?.round ?? 0;
    if (round !== this.#moves.round)
      this.#moves = { round, hasBuzzed: false, guess: "", isSent: false };
    // Only one round on a canvas is sat out.
    if (this.sitsOut && (!state || this.isStandalone)) this.sitOut(false);
    this.#sendGuess();
  }

  /** @param {Overruling | null} accepted */
  handleOverruling(accepted) {
    const text = accepted && describeOverruling(accepted);
    this.#overruling = { text: text ?? "", until: this.#cx.now() + OVERRULING_SHOWN_MS };
  }

  #sendGuess() {
    const { round, guess, isSent } = this.#moves;
    if (!guess || isSent || !(this.isForEveryone ? this.#isOpen : this.hasFloor)) return;
    this.#moves.isSent = true;
    this.#cx.send({ Move: { Guess: [round, guess] } });
  }
}

/** @param {Overruling} accepted */
function describeOverruling({ others, ...fields }) {
  const news = t(fields.answer ? "quiz.accepts" : "quiz.acceptsUnseen", fields);
  return others ? t("quiz.acceptsMore", { news, count: others }) : news;
}
