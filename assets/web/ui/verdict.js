// The quiz's one line about what is happening.

/** @import { Attempt, QuizState } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
/** @import { Phrase } from "../session/types" */
import { KNOWING_SCORE, RIGHT_SCORE, SPEED_SCORE, WRONG_SCORE } from "../generated/constants.js";
import { countdown, phrase } from "../session/text.js";
import { describeTrouble } from "./notices.js";

const MOST_WINNERS_NAMED = 3;

/** @typedef {[text: Phrase, tone: "plain" | "good" | "warning" | "danger"]} Verdict */

/**
 * What a right answer earns.
 * @param {Session} session
 * @param {number | string} points
 */
function prize({ contestant }, points) {
  return `+${points}${contestant.isStandalone ? "" : " and a bonus pixel"}`;
}

/** @param {Session} session */
export function rules(session) {
  return session.contestant.isForEveryone
    ? `Everyone answers. Right: ${prize(session, `${KNOWING_SCORE} to ${KNOWING_SCORE + SPEED_SCORE}`)}. Wrong costs nothing.`
    : `The fastest to buzz answers. Right: ${prize(session, RIGHT_SCORE)}. Wrong: ${WRONG_SCORE}.`;
}

/**
 * @param {Session} session
 * @returns {Verdict}
 */
export function verdict(session) {
  const { contestant, player, loss } = session;
  const { state, answerer, isForEveryone } = contestant;
  if (!state) return ["", "plain"];
  if (state.phase === "Over") {
    const winners = state.ranking
      .filter(({ place, score }) => place === 1 && score > 0)
      .map(({ name }) => name);
    if (!winners.length) return ["Nobody has won", "plain"];
    if (winners.length === state.ranking.length && winners.length < state.players)
      return ["★ Many share first place ★", "good"];
    if (winners.length > MOST_WINNERS_NAMED)
      return [`★ ${winners.length} share first place ★`, "good"];
    return [["★ ", ...winners.flatMap((name) => [name, ", "]).slice(0, -1), " ★"], "good"];
  }
  if (contestant.isStandalone && loss)
    return [`${describeTrouble(session)} These scores may be old, and the game over.`, "warning"];
  if (state.phase === "Lobby")
    return [
      `Waiting for ${state.seats ? `${state.seats - state.players} more` : "the players"}`,
      "plain",
    ];
  if (state.phase === "Starting")
    return [
      `${isForEveryone ? "Get ready" : "Fingers on buzzers"}: ${countdown(Math.max(1, contestant.phaseLeftMs))}`,
      "warning",
    ];
  if (isForEveryone && state.reveal) return outcome(session, state);
  if (state.phase === "Paused") return ["Paused by the host", "warning"];
  if (isForEveryone) {
    const count = `${state.answered} of ${state.players} have answered`;
    if (state.own_answer) return [`Yours is in · ${count}`, "plain"];
    if (contestant.ownAnswer) return ["Sending…", "plain"];
    return [count, contestant.mayAnswer ? "warning" : "plain"];
  }
  if (state.phase === "Open") {
    if (player.refusal?.reason === "Full")
      return ["The game is full, so you are watching", "plain"];
    if (contestant.own?.blocked) return ["Your buzzer is blocked for this question", "plain"];
    return ["The buzzers are open", "plain"];
  }
  if (contestant.hasFloor) return ["You were first! Your answer?", "warning"];
  if (answerer !== undefined) return [phrase`${answerer} is answering…`, "plain"];
  return judgement(session, state.attempts.at(-1), state.reveal?.answer);
}

/**
 * @param {Session} session
 * @param {Attempt | undefined} last
 * @param {string | undefined} answer The right one, once the question has ended.
 * @returns {Verdict}
 */
function judgement(session, last, answer) {
  const isOwn = last?.name === session.player.name;
  if (last?.correct)
    return [
      isOwn
        ? `Right! ${prize(session, RIGHT_SCORE)}`
        : phrase`${last.name} is right: ${answer ?? ""}`,
      "good",
    ];
  const penalty = `${last?.answer === "" ? "Your time ran out" : "Wrong"}: ${WRONG_SCORE}`;
  if (answer !== undefined)
    return [phrase`${isOwn ? penalty : "Nobody got it"}. The answer: ${answer}`, "danger"];
  if (isOwn || !last) return [penalty, "danger"];
  return [phrase`${last.name} ${last.answer === "" ? "ran out of time" : "is wrong"}`, "danger"];
}

/**
 * Once everyone has answered.
 * @param {Session} session
 * @param {QuizState} state
 * @returns {Verdict}
 */
function outcome(session, { own, own_answer, reveal, players, phase }) {
  const pause = phase === "Paused" ? " · Paused" : "";
  const right = reveal?.spread.reduce((sum, it) => sum + (it.is_right ? it.count : 0), 0);
  if (!own) return [`${right} of ${players} got it right${pause}`, "good"];
  if (!own_answer) return [`You gave no answer${pause}`, "plain"];
  if (own_answer.points > 0) return [`Right! ${prize(session, own_answer.points)}${pause}`, "good"];
  return [phrase`“${own_answer.text.slice(0, 40)}” is wrong${pause}`, "danger"];
}
