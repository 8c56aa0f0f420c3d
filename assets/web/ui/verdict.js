// The quiz's one line about what is happening.

/** @import { Attempt } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
/** @import { Phrase } from "../session/types" */
import { RIGHT_SCORE, WRONG_SCORE } from "../generated/constants.js";
import { countdown, phrase } from "../session/text.js";
import { describeTrouble } from "./notices.js";

const MOST_WINNERS_NAMED = 3;

/** @typedef {[text: Phrase, tone: "plain" | "good" | "warning" | "danger"]} Verdict */

/**
 * What a right answer earns.
 * @param {Session} session
 */
export function prize({ contestant }) {
  return `+${RIGHT_SCORE}${contestant.isStandalone ? "" : " and a bonus pixel"}`;
}

/**
 * @param {Session} session
 * @returns {Verdict}
 */
export function verdict(session) {
  const { contestant, player, loss } = session;
  const { state, detail } = contestant;
  if (!state) return ["", "plain"];
  if (contestant.overruling && !contestant.hasFloor) return [contestant.overruling, "good"];
  if (state.phase === "Over") {
    const winners = state.ranking.filter(({ place }) => place === 1).map(({ name }) => name);
    if (winners.length > MOST_WINNERS_NAMED)
      return [`★ ${winners.length} share first place ★`, "good"];
    return [["★ ", ...winners.flatMap((name) => [name, ", "]).slice(0, -1), " ★"], "good"];
  }
  if (contestant.isStandalone && loss)
    return [`${describeTrouble(session)} These scores may be old, and the game over.`, "warning"];
  if (state.phase === "Lobby")
    return [`Waiting for ${(state.seats ?? 0) - state.ranking.length} more`, "plain"];
  if (state.phase === "Starting")
    return [`Fingers on buzzers: ${countdown(Math.max(1, contestant.phaseLeftMs))}`, "warning"];
  if (state.phase === "Paused") return ["Paused by the host", "warning"];
  if (state.phase === "Open") {
    if (player.refusal?.reason === "Full")
      return ["The game is full, so you are watching", "plain"];
    if (contestant.own?.blocked) return ["Your buzzer is blocked for this question", "plain"];
    return ["The buzzers are open", "plain"];
  }
  if (contestant.hasFloor) return ["You were first! Your answer?", "warning"];
  if (detail.Answering !== undefined) return [phrase`${detail.Answering} is answering…`, "plain"];
  return judgement(session, state.attempts.at(-1), detail.Revealed);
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
      isOwn ? `Right! ${prize(session)}` : phrase`${last.name} is right: ${answer ?? ""}`,
      "good",
    ];
  const penalty = `${last?.answer ? "Wrong" : "Your time ran out"}: ${WRONG_SCORE}`;
  if (answer !== undefined)
    return [phrase`${isOwn ? penalty : "Nobody got it"}. The answer: ${answer}`, "danger"];
  if (isOwn || !last) return [penalty, "danger"];
  return [phrase`${last.name} ${last.answer ? "is wrong" : "ran out of time"}`, "danger"];
}
