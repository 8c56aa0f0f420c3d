// The player's part in a quiz.

/** @import { Overruling, QuizState } from "../generated/messages" */
/** @import { Player } from "./player.js" */
/** @import { Context, Phrase } from "./types" */
import { OVERRULING_SHOWN_MS, RIGHT_SCORE } from "../generated/constants.js";
import { phrase } from "./text.js";

const [SITS_OUT_KEY, NAME_KEY] = ["termplace sits out", "termplace contestant"];

export class Contestant {
  /** @type {QuizState | null} */
  state = null;
  /** What the player has done since the buzzers last opened. */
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

  /** The name or the answer that the phase carries. @returns {{ Answering?: string, Revealed?: string }} */
  get detail() {
    return typeof this.state?.phase === "object" ? this.state.phase : {};
  }

  /** The player's rank. Once a standalone game is over, no server is left to say which that is. */
  get own() {
    if (!this.isFinal) return this.state?.own ?? null;
    const name = this.#cx.tabStore.get(NAME_KEY);
    return this.state?.ranking.find((rank) => rank.name === name) ?? null;
  }

  get mayBuzz() {
    const isIn = this.#player.isJoined && !this.sitsOut && this.own?.blocked === false;
    return isIn && this.state?.phase === "Open";
  }

  get hasFloor() {
    return this.#player.isJoined && this.detail.Answering === this.#player.name;
  }

  get mayAnswer() {
    return (this.mayBuzz || this.hasFloor) && !this.#moves.guess;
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
    const wrong = this.state?.attempts.filter(({ correct, answer }) => !correct && answer) ?? [];
    return wrong.map(({ answer }) => answer);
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
   * Buzzes if need be. The answer goes out once the player has the floor.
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
    if (state?.own) this.#cx.tabStore.set(NAME_KEY, state.own.name);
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
    const answer = accepted?.answer ? `“${accepted.answer}”` : "answer";
    const text =
      accepted && phrase`The host accepts ${accepted.name}'s ${answer}: ${`+${RIGHT_SCORE}`}`;
    this.#overruling = { text: text ?? "", until: this.#cx.now() + OVERRULING_SHOWN_MS };
  }

  #sendGuess() {
    const { round, guess, isSent } = this.#moves;
    if (!guess || isSent || !this.hasFloor) return;
    this.#moves.isSent = true;
    this.#cx.send({ Move: { Guess: [round, guess] } });
  }
}
