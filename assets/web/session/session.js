// All that the page knows of the server. It routes each message to a part, and has no socket or clock of its own.

/** @import { Board as BoardState, Invitation, JoinAnswer, Outcome, Page, Refusal, ServerMessage, Welcome } from "../generated/messages" */
/** @import { Context, Phrase, Platform } from "./types" */
import { Board } from "./board.js";
import { Contestant } from "./contestant.js";
import { Devices, QUESTION_ID } from "./devices.js";
import { Feed } from "./feed.js";
import { Gate } from "./gate.js";
import { OwnScore } from "./own-score.js";
import { FIRST_PAST_ID, Past } from "./past.js";
import { Placer } from "./placer.js";
import { Player } from "./player.js";
import { Queue } from "./queue.js";
import { Subscriptions } from "./subscriptions.js";
import { Templates } from "./templates.js";
import { explain, hex, t } from "./text.js";

const TOAST_MS = 4000;
/** The goodbyes after which the page does not connect again by itself. */
const FINAL = ["Kicked", "Revoked", "Uninvited", "WrongCode"];

export class Session {
  isUp = false;
  /** Why there is no connection. Empty before the first one. @type {Phrase} */
  loss = "";
  /** The reason of a goodbye that is final. */
  sentAwayFor = "";
  /** The link code in the page's address, which may be empty. `null` if there is none. */
  givenCode;
  /** @type {{ text: Phrase, until: number }} */
  #toast = { text: "", until: 0 };

  /**
   * @param {Platform} platform
   * @param {URLSearchParams} query That of the page's address.
   */
  constructor(platform, query) {
    this.onlyWatches = query.has("watch");
    this.givenCode = query.get("link");
    /** @type {Context} */
    this.cx = {
      ...platform,
      toast: (text) => (this.#toast = { text, until: platform.now() + TOAST_MS }),
    };
    this.gate = new Gate(
      this.cx,
      ["invite", "link"].flatMap((name) => query.get(name) || []),
    );
    this.past = new Past(this.cx);
    const parts = partsFor(this.cx, new Board(this.cx, "", []), false);
    this.board = parts.board;
    this.feed = parts.feed;
    this.player = parts.player;
    this.placer = parts.placer;
    this.queue = parts.queue;
    this.ownScore = parts.ownScore;
    this.devices = parts.devices;
    this.contestant = parts.contestant;
    this.templates = parts.templates;
    this.subscriptions = parts.subscriptions;
  }

  /** @returns {Phrase} */
  get toast() {
    return this.cx.now() < this.#toast.until ? this.#toast.text : "";
  }

  /** After a standalone game it is not, since the page waits for the next. */
  get isFinished() {
    return this.sentAwayFor !== "";
  }

  /** @param {ServerMessage} message */
  handleMessage(message) {
    if (message === "Resumed") this.feed.handleCanvasFollows();
    if (typeof message === "string") return;
    const { board, feed, player, contestant, subscriptions } = this;
    if ("Pixel" in message) feed.handlePixel(message.Pixel);
    else if ("Pixels" in message) message.Pixels.forEach((pixel) => feed.handlePixel(pixel));
    else if ("Ping" in message) this.cx.send({ Pong: message.Ping });
    else if ("Welcome" in message) this.#handleWelcome(message.Welcome);
    else if ("Goodbye" in message) this.#handleGoodbye(message.Goodbye);
    else if ("Download" in message) feed.handleDownload(message.Download);
    else if ("Answer" in message) this.#handleAnswer(message.Answer);
    else if ("Reply" in message) this.#handleReply(message.Reply);
    else if ("Gate" in message) this.gate.knock(keyOf(message.Gate.canvas));
    else if ("Board" in message) this.#handleBoard(message.Board);
    else if ("Online" in message) board.online = message.Online.players;
    else if ("Invitation" in message) this.#handleInvitation(message.Invitation);
    else if ("Player" in message) this.#handlePlayer(message.Player);
    else if ("Turns" in message) player.handleTurns(message.Turns);
    else if ("Intents" in message) subscriptions.intents = message.Intents;
    else if ("Quiz" in message) contestant.handleState(message.Quiz);
    else if ("Overruling" in message) contestant.handleOverruling(message.Overruling);
    else if ("Progress" in message) board.adminProgress = message.Progress;
  }

  handleTime() {
    this.player.handleTime();
    this.placer.handleTime();
    this.queue.handleTime();
  }

  /** @param {string} [why] */
  handleDisconnected(why) {
    this.isUp = false;
    this.loss = why || this.loss || t("notice.lost");
    this.board.adminProgress = null;
    this.feed.handleDisconnected();
    this.player.handleDisconnected();
    this.subscriptions.handleDisconnected();
    this.past.handleDisconnected();
  }

  /** @param {Welcome} welcome */
  #handleWelcome({ board, online, run }) {
    const key = keyOf(board.id);
    // Whoever has played a standalone game to its end is in the next under the same name.
    const name = this.contestant.isFinal ? this.player.name : "";
    // Another canvas must never see this one's token.
    if (key !== this.board.key)
      Object.assign(
        this,
        partsFor(
          this.cx,
          new Board(this.cx, key, board.palette),
          this.givenCode !== null && !this.board.key,
        ),
      );
    this.isUp = true;
    this.loss = "";
    this.board.online = online.players;
    this.#handleBoard(board);
    this.feed.handleConnected(run);
    this.contestant.handleConnected();
    this.past.handleConnected();
    if (!this.onlyWatches) this.player.handleConnected();
    if (name && this.player.needsName) this.player.joinAs(name);
  }

  /** @param {BoardState} state */
  #handleBoard(state) {
    if (this.player.isJoined && !this.board.teams.length && state.teams.length)
      this.cx.toast(t("team.new"));
    this.board.handleState(state);
    this.subscriptions.handleBoard(state.teams);
    this.player.handleBoard();
    this.ownScore.handleChange();
  }

  /** @param {{ number: number, outcome: Outcome }} answer */
  #handleAnswer(answer) {
    this.placer.handleAnswer(answer);
    this.ownScore.handleChange();
  }

  /** @param {{ id: number, result: Page }} reply */
  #handleReply(reply) {
    const { report } = reply.result;
    if (reply.id >= FIRST_PAST_ID) this.past.handleReply(reply);
    else if (reply.id === QUESTION_ID) this.devices.handleReport(report);
    else if ("Score" in report) this.ownScore.latest = report.Score;
    else this.subscriptions.handleReport(report);
  }

  /** @param {Invitation} invitation */
  #handleInvitation(invitation) {
    this.subscriptions.invitation = invitation;
    this.gate.handleInvitation(invitation);
  }

  /** @param {JoinAnswer} answer */
  #handlePlayer(answer) {
    if ("Refused" in answer) {
      this.player.handleRefusal(answer.Refused);
      this.placer.handleRefused();
      if (answer.Refused.why.reason === "Revoked") this.#handleGoodbye(answer.Refused.why);
    } else if (this.player.isJoined) this.player.handleProfile(answer.Joined);
    else {
      this.player.handleJoined(answer.Joined);
      this.placer.handleJoined();
      this.contestant.handleJoined();
    }
  }

  /** @param {Refusal} why */
  #handleGoodbye(why) {
    this.loss = explain(why);
    if (FINAL.includes(why.reason)) this.sentAwayFor = why.reason;
  }
}

/**
 * What is stored for a canvas is stored under this.
 * @param {number[]} id
 */
function keyOf(id) {
  return `termplace ${hex(id)}`;
}

/**
 * The parts that belong to one canvas.
 * @param {Context} cx
 * @param {Board} board
 * @param {boolean} awaitsCode
 */
function partsFor(cx, board, awaitsCode) {
  const player = new Player(cx, board, awaitsCode);
  const placer = new Placer(cx, board, player);
  const [templates, subscriptions] = [new Templates(cx, board), new Subscriptions(cx)];
  const feed = new Feed(cx, { board, templates, subscriptions });
  return {
    board,
    feed,
    queue: new Queue(cx, { board, feed, placer, player }),
    ownScore: new OwnScore(cx, board),
    player,
    placer,
    devices: new Devices(cx, placer),
    contestant: new Contestant(cx, player),
    templates,
    subscriptions,
  };
}
