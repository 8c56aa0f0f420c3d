// The quiz: the question, the choices or the answer's box, how the answers were spread, the buzzer and the ranking.

/** @import { QuizState } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
import { ANSWER_COLUMNS } from "../generated/constants.js";
import { clamp } from "../session/geometry.js";
import { grouped, plain, t } from "../session/text.js";
import { byId, enable, fitText, inputById, make, say } from "./dom.js";
import { fitRanking, rankRow } from "./ranking.js";
import { REACTION_MS, setMeaning } from "./taps.js";
import { rules, verdict } from "./verdict.js";

/** Keys that come this close together are one burst of typing. */
const TYPING_GAP_MS = 700;
/** This long without a letter shows that the player has stopped answering. */
const PAUSE_MS = 5000;
/** Longer choices get a row each, and as much height as their text needs. */
const SHORT_CHOICE = 50;

export class Quiz {
  /** When a letter last went to the quiz, unless the player has aimed at a pixel since. */
  #typedAt = -Infinity;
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
    this.#input.oninput = () => (this.#typedAt = session.cx.now());
    byId("view").addEventListener("pointerdown", () => (this.#typedAt = -Infinity));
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
   * Returns whether the key was for the quiz. People type without looking at whether they may, so no
   * letter reaches the canvas while a question is shown, and neither does the Enter after it.
   * @param {KeyboardEvent} event
   */
  handleKey({ key, repeat }) {
    const { contestant, cx } = this.#session;
    if (contestant.sitsOut) return false;
    const [choice, sinceTyping] = [contestant.choiceFor(key), cx.now() - this.#typedAt];
    const isAnswering = sinceTyping < PAUSE_MS || contestant.isBeaten;
    const takesLetters = isAnswering || Boolean(contestant.state?.question && contestant.own);
    // A digit or a space in the middle of a word is no choice and no buzz.
    const isMeant = sinceTyping >= TYPING_GAP_MS && !repeat;
    if (choice && repeat) return true;
    if (choice && isMeant) contestant.answer(choice);
    else if (key === " " && isMeant && contestant.mayAnswer) this.#buzzAndType();
    else if (/^[\p{L}\p{N}]$/u.test(key) && takesLetters) this.#typedAt = cx.now();
    else return isAnswering && (key === "Enter" || key.length === 1);
    return true;
  }

  render() {
    const { contestant, player } = this.#session;
    const { state } = contestant;
    byId("sit-out").hidden =
      !state || contestant.isStandalone || !player.name || this.#session.isFinished;
    say("sit-out", t(contestant.sitsOut ? "header.quiz" : "quiz.sitOut"));
    setMeaning(byId("sit-out"), byId("sit-out").hidden, REACTION_MS);
    document.body.classList.toggle("has-quiz", state !== null);
    if (!state) return;
    if (state !== this.#drawn) this.#renderState(state);
    this.#renderWords(state);
    const isTimed = state.phase === "Open" || contestant.answerer !== undefined;
    const value = isTimed ? contestant.phaseLeftMs : 0;
    Object.assign(byId("timer"), { max: Math.max(1, state.length_ms), value });
    const [words, tone] = verdict(this.#session);
    say("verdict-text", words);
    byId("verdict").dataset.tone = tone;
    this.#renderControls(state);
    const tried = state.choices.length
      ? []
      : contestant.wrongAnswers.flatMap((answer) => [" ✗ ", answer]);
    say("tried", contestant.overruling || tried);
    byId("tried").classList.toggle("news", contestant.overruling !== "");
    const choices = byId("quiz").classList.contains("long") ? [byId("choices")] : this.#choices;
    for (const box of [byId("question"), byId("verdict"), byId("explanation"), ...choices])
      fitText(box);
    fitRanking(byId("ranking"), state.ranking);
  }

  /** @param {QuizState} state */
  #renderWords({ question, number, total, phase, reveal }) {
    const { own, isForEveryone } = this.#session.contestant;
    const kind = isForEveryone ? "header.quiz" : "quiz.buzzerQuiz";
    const title = t(phase === "Over" ? "quiz.final" : kind);
    say("quiz-title", question ? t("quiz.question", { number, total }) : title);
    say("own-score", own ? t("quiz.own", { score: own.score, place: own.place }) : "");
    say("question", question || rules(this.#session));
    say("explanation", reveal?.explanation ?? "");
  }

  /** @param {QuizState} state */
  #renderState(state) {
    const { own, isForEveryone } = this.#session.contestant;
    const { phase, round } = state;
    /** @param {QuizState | null} it */
    const cardOf = (it) => JSON.stringify([it?.number, it?.question, it?.reveal?.spread]);
    if (round !== this.#drawn?.round) this.#input.value = "";
    if (cardOf(state) !== cardOf(this.#drawn)) this.#buildCard(state);
    this.#drawn = state;
    byId("quiz").classList.toggle("over", phase === "Over");
    byId("quiz").classList.toggle("everyone", isForEveryone);
    const rows = state.ranking.map((rank) => {
      const row = rankRow(rank, rank.name === own?.name);
      row.classList.toggle("out", rank.blocked || !rank.present);
      return row;
    });
    byId("ranking").replaceChildren(...rows);
  }

  /**
   * The card is shared out when a question comes, and again when the spread of its answers does.
   * @param {QuizState} state
   */
  #buildCard({ question, choices: offered, labels, reveal }) {
    const spread = reveal?.spread ?? [];
    const choices = spread.length ? spread.map(({ answer }) => answer) : offered;
    const most = Math.max(1, ...spread.map(({ count }) => count));
    this.#choices = choices.map((choice, index) => {
      const button = make("button", make("b"), make("bdi", choice));
      button.onclick = () => this.#session.contestant.answer(choice);
      if (spread.length) button.append(make("strong", grouped(spread[index].count)));
      button.style.setProperty("--share", `${(100 * (spread[index]?.count ?? 0)) / most}%`);
      return button;
    });
    const isLong = spread.length > 0 || choices.some((choice) => choice.length > SHORT_CHOICE);
    const columns = choices.length > 6 ? 3 : 2;
    byId("quiz").classList.toggle("long", isLong);
    byId("card").classList.toggle("lettered", /^\D/.test(labels));
    byId("choices").style.fontSize = "";
    byId("card").classList.toggle("spread", spread.length > 0);
    byId("choices").replaceChildren(...this.#choices);
    byId("choices").style.setProperty("--columns", String(columns));
    byId("choices").style.setProperty("--rows", String(Math.ceil(choices.length / columns)));
    byId("question").style.flexGrow = String(clamp(question.length / 80, 1, 5));
    byId("card").dataset.kind = choices.length ? "choices" : question ? "typed" : "rules";
    setMeaning(byId("card"), Symbol());
  }

  /** @param {QuizState} state */
  #renderControls({ choices, labels, reveal }) {
    const { mayAnswer, mayBuzz, hasFloor, wrongAnswers, ownAnswer, isForEveryone } =
      this.#session.contestant;
    // It stays enabled for whoever has the floor, whose finger may not have lifted yet.
    enable("buzzer", mayBuzz || hasFloor);
    byId("buzzer").classList.toggle("first", hasFloor);
    this.#choices.forEach((button, index) => {
      const isWrong = wrongAnswers.includes(choices[index]);
      const isRight =
        reveal && (reveal.spread[index]?.is_right ?? choices[index] === reveal.answer);
      const isOwn = isForEveryone && choices[index] === ownAnswer;
      button.children[0].textContent = isRight ? "✓" : isWrong ? "✗" : ([...labels][index] ?? "✗");
      button.dataset.tone = isRight ? "good" : isWrong ? "danger" : "plain";
      button.classList.toggle("own", isOwn);
      button.disabled = isWrong || !mayAnswer;
    });
    if (!mayAnswer) this.#input.blur();
    for (const id of ["answer", "send-answer"]) enable(id, mayAnswer);
    const hasTurn = hasFloor || isForEveryone;
    this.#input.placeholder = plain(t(hasTurn ? "quiz.yourAnswer" : "quiz.buzzThenType"));
    if (hasTurn && mayAnswer && !document.querySelector("dialog[open]")) this.#input.focus();
  }

  #buzzAndType() {
    this.#session.contestant.buzz();
    this.render();
    this.#input.focus();
  }
}
