// The quiz: the question, the choices or the answer's box, the buzzer and the ranking.

/** @import { QuizState } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
import { ANSWER_COLUMNS, WRONG_SCORE } from "../generated/constants.js";
import { clamp } from "../session/geometry.js";
import { byId, enable, fitText, inputById, make, say } from "./dom.js";
import { fitRanking, rankRow } from "./ranking.js";
import { REACTION_MS, setMeaning } from "./taps.js";
import { prize, verdict } from "./verdict.js";

/** Keys that come this close together are one burst of typing. */
const TYPING_GAP_MS = 700;

export class Quiz {
  #typingUntil = 0;
  /** @type {QuizState | null} */
  #drawn = null;
  /** @type {HTMLButtonElement[]} */
  #choices = [];
  #input = inputById("answer");
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#input.maxLength = ANSWER_COLUMNS;
    // A finger buzzes on the way down. Phones open their keyboard only on the way up.
    byId("buzzer").onpointerdown = () => session.contestant.buzz();
    byId("buzzer").onclick = () => this.#buzzAndType();
    byId("sit-out").onclick = () => session.contestant.sitOut(!session.contestant.sitsOut);
    byId("answering").onsubmit = (event) => {
      event.preventDefault();
      session.contestant.answer(this.#input.value.trim());
    };
  }

  /**
   * Returns whether the key was for the quiz. A beaten player's typing goes nowhere, also if
   * it runs on into the next round, where a space in it would buzz.
   * @param {string} key
   */
  handleKey(key) {
    const { contestant, cx } = this.#session;
    const isTyping = cx.now() < this.#typingUntil || (contestant.isBeaten && !contestant.sitsOut);
    if (isTyping) {
      if (key !== " ") this.#typingUntil = cx.now() + TYPING_GAP_MS;
      return true;
    }
    const choice = contestant.state?.choices[Number(key) - 1];
    if (key === " " && contestant.mayAnswer) this.#buzzAndType();
    else if (choice && contestant.mayAnswer) contestant.answer(choice);
    else return false;
    return true;
  }

  render() {
    const { contestant, player } = this.#session;
    const { state } = contestant;
    byId("sit-out").hidden =
      !state || contestant.isStandalone || !player.name || this.#session.isFinished;
    say("sit-out", contestant.sitsOut ? "Quiz" : "Sit out");
    setMeaning(byId("sit-out"), byId("sit-out").hidden, REACTION_MS);
    if (!state) return;
    if (state !== this.#drawn) this.#renderState(state);
    const isTimed = state.phase === "Open" || contestant.detail.Answering !== undefined;
    const value = isTimed ? contestant.phaseLeftMs : 0;
    Object.assign(byId("timer"), { max: Math.max(1, state.length_ms), value });
    const [words, tone] = verdict(this.#session);
    say("verdict-text", words);
    byId("verdict").dataset.tone = tone;
    this.#renderControls(state);
    for (const box of [byId("question"), byId("verdict"), ...this.#choices]) fitText(box);
    fitRanking(byId("ranking"), state.ranking);
  }

  /** @param {QuizState} state */
  #renderState(state) {
    const { own, wrongAnswers } = this.#session.contestant;
    const { question, choices, number, total, phase, round } = state;
    if (round !== this.#drawn?.round) this.#input.value = "";
    if (question !== this.#drawn?.question || number !== this.#drawn.number) this.#buildCard(state);
    this.#drawn = state;
    byId("quiz").classList.toggle("over", phase === "Over");
    const title = phase === "Over" ? "Final ranking" : "Buzzer quiz";
    say("quiz-title", question ? `Question ${number} of ${total}` : title);
    say("own-score", own ? `You: ${own.score} · #${own.place}` : "");
    const rules = `The fastest to buzz answers. Right: ${prize(this.#session)}. Wrong: ${WRONG_SCORE}.`;
    say("question", question || rules);
    say("tried", choices.length ? "" : wrongAnswers.flatMap((answer) => [" ✗ ", answer]));
    const rows = state.ranking.map((rank) => {
      const row = rankRow(rank, rank.name === own?.name);
      row.classList.toggle("out", rank.blocked || !rank.present);
      return row;
    });
    byId("ranking").replaceChildren(...rows);
  }

  /**
   * The card is shared out when a question comes, and stays so until the next.
   * @param {QuizState} state
   */
  #buildCard({ question, choices }) {
    this.#choices = choices.map((choice) => {
      const button = make("button", make("b"), make("bdi", choice));
      button.onclick = () => this.#session.contestant.answer(choice);
      return button;
    });
    const columns = choices.length > 6 ? 3 : 2;
    byId("choices").replaceChildren(...this.#choices);
    byId("choices").style.setProperty("--columns", String(columns));
    byId("choices").style.setProperty("--rows", String(Math.ceil(choices.length / columns)));
    byId("question").style.flexGrow = String(clamp(question.length / 80, 1, 5));
    byId("card").dataset.kind = choices.length ? "choices" : question ? "typed" : "rules";
    setMeaning(byId("card"), Symbol());
  }

  /** @param {QuizState} state */
  #renderControls({ choices }) {
    const { mayAnswer, mayBuzz, hasFloor, wrongAnswers, detail } = this.#session.contestant;
    // It stays enabled for whoever has the floor, whose finger may not have lifted yet.
    enable("buzzer", mayBuzz || hasFloor);
    byId("buzzer").classList.toggle("first", hasFloor);
    this.#choices.forEach((button, index) => {
      const [isWrong, isRight] = [
        wrongAnswers.includes(choices[index]),
        choices[index] === detail.Revealed,
      ];
      button.children[0].textContent = isRight ? "✓" : isWrong ? "✗" : String(index + 1);
      button.dataset.tone = isRight ? "good" : isWrong ? "danger" : "plain";
      button.disabled = isWrong || !mayAnswer;
    });
    if (!mayAnswer) this.#input.blur();
    for (const id of ["answer", "send-answer"]) enable(id, mayAnswer);
    this.#input.placeholder = hasFloor ? "Your answer" : "Buzz, then type";
    if (hasFloor && mayAnswer) this.#input.focus();
  }

  #buzzAndType() {
    this.#session.contestant.buzz();
    this.render();
    this.#input.focus();
  }
}
