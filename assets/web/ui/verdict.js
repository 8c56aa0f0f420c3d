// The quiz's one line about what is happening.

/** @import { Attempt, QuizState } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
/** @import { Phrase } from "../session/types" */
import { KNOWING_SCORE, RIGHT_SCORE, SPEED_SCORE, WRONG_SCORE } from "../generated/constants.js";
import { countdown, dotted, t } from "../session/text.js";
import { describeTrouble } from "./notices.js";

const MOST_WINNERS_NAMED = 3;

/** @typedef {[text: Phrase, tone: "plain" | "good" | "warning" | "danger"]} Verdict */

/**
 * What a right answer earns.
 * @param {Session} session
 * @param {Phrase} points
 */
function prize({ contestant }, points) {
  return contestant.isStandalone ? points : t("quiz.withBonus", { points });
}

/** @param {Session} session */
export function rules(session) {
  const range = t("quiz.range", { least: `+${KNOWING_SCORE}`, most: KNOWING_SCORE + SPEED_SCORE });
  return session.contestant.isForEveryone
    ? t("quiz.rulesForEveryone", { prize: prize(session, range) })
    : t("quiz.rulesForBuzzers", { prize: prize(session, `+${RIGHT_SCORE}`), penalty: WRONG_SCORE });
}

/**
 * @param {Phrase} winners
 * @returns {Verdict}
 */
function starred(winners) {
  return [["★ ", winners, " ★"], "good"];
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
    if (!winners.length) return [t("quiz.nobodyWon"), "plain"];
    if (winners.length === state.ranking.length && winners.length < state.players)
      return starred(t("quiz.manyFirst"));
    if (winners.length > MOST_WINNERS_NAMED)
      return starred(t("quiz.shareFirst", { count: winners.length }));
    return starred(winners.flatMap((name, index) => [index ? ", " : "", name]));
  }
  if (contestant.isStandalone && loss)
    return [t("quiz.old", { trouble: describeTrouble(session) }), "warning"];
  if (state.phase === "Lobby")
    return [
      state.seats
        ? t("quiz.waitingFor", { count: state.seats - state.players })
        : t("quiz.waiting"),
      "plain",
    ];
  if (state.phase === "Starting")
    return [
      t(isForEveryone ? "quiz.getReady" : "quiz.fingers", {
        time: countdown(Math.max(1, contestant.phaseLeftMs)),
      }),
      "warning",
    ];
  if (isForEveryone && state.reveal) {
    const [words, tone] = outcome(session, state);
    return [dotted(words, state.phase === "Paused" && t("state.paused")), tone];
  }
  if (state.phase === "Paused") return [t("quiz.paused"), "warning"];
  if (isForEveryone) {
    const count = t("quiz.answered", { count: state.answered, players: state.players });
    if (state.own_answer) return [dotted(t("quiz.yoursIsIn"), count), "plain"];
    if (contestant.ownAnswer) return [t("quiz.sending"), "plain"];
    return [count, contestant.mayAnswer ? "warning" : "plain"];
  }
  if (state.phase === "Open") {
    if (player.refusal?.reason === "Full") return [t("refusal.GameFull"), "plain"];
    if (contestant.own?.blocked) return [t("quiz.blocked"), "plain"];
    return [t("quiz.open"), "plain"];
  }
  if (contestant.hasFloor) return [t("quiz.first"), "warning"];
  if (answerer !== undefined) return [t("quiz.answering", { name: answerer }), "plain"];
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
        ? t("quiz.right", { prize: prize(session, `+${RIGHT_SCORE}`) })
        : t("quiz.otherRight", { name: last.name, answer: answer ?? "" }),
      "good",
    ];
  const penalty = t(last?.answer === "" ? "quiz.late" : "quiz.wrong", { penalty: WRONG_SCORE });
  if (answer !== undefined)
    return [
      t("quiz.theAnswer", { outcome: isOwn ? penalty : t("quiz.nobodyGotIt"), answer }),
      "danger",
    ];
  if (isOwn || !last) return [penalty, "danger"];
  return [
    t(last.answer === "" ? "quiz.otherLate" : "quiz.otherWrong", { name: last.name }),
    "danger",
  ];
}

/**
 * Once everyone has answered.
 * @param {Session} session
 * @param {QuizState} state
 * @returns {Verdict}
 */
function outcome(session, { own, own_answer, reveal, players }) {
  const count = reveal?.spread.reduce((sum, it) => sum + (it.is_right ? it.count : 0), 0) ?? 0;
  if (!own) return [t("quiz.gotIt", { count, players }), "good"];
  if (!own_answer) return [t("quiz.noAnswer"), "plain"];
  const { points, text } = own_answer;
  if (points > 0) return [t("quiz.right", { prize: prize(session, `+${points}`) }), "good"];
  return [t("quiz.isWrong", { answer: text.slice(0, 40) }), "danger"];
}
