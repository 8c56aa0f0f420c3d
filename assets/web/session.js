// All that the page knows of the server, and all that it asks of it.

/** @import { Activity, AdminProgress, Conditions, Delta, Inspected, Intent, Invitation, Message, Point, Refusal, Settings, QuizState, Swatch, Turns, Welcome } from "./types" */
import { capitalized } from "./dom.js";
import { Link } from "./link.js";
import { CANVAS, deltas, Picture, PIXELS, TEMPLATE } from "./picture.js";

const KICKED = 18;
const UNDO_MS = 5000;
const TOAST_MS = 3000;
const JOIN_RETRY_MS = 3000;

/** @typedef {{ name: string, token: number[] }} Identity */

export class Session {
  isUp = false;
  /** Why there is no connection. */
  loss = "";
  /** The key under which this canvas's identity is kept. */
  key = "";
  /** @type {Swatch[]} */ palette = [];
  /** @type {Settings} */ settings = { title: "", cooldown_ms: 0, bank: 1 };
  /** @type {Conditions} */ conditions = {
    paused: false,
    finish_in_ms: null,
    banner: "",
    protected: [],
  };
  finishAt = Infinity;
  online = 0;
  /** @type {Picture | null} */ canvas = null;
  /** @type {Picture | null} */ template = null;
  /** @type {Identity | null} */ identity = null;
  /** As the server knows the player, while they are joined. */
  name = "";
  /** @type {Refusal | null} */ refusal = null;
  /** The code for the host to admit, which counts while the refusal says to wait. */
  admitCode = "";
  /** @type {AdminProgress | null} */ adminProgress = null;
  /** @type {(Inspected & { at: number }) | null} */ inspected = null;
  /** @type {Intent[]} */ intents = [];
  /** @type {Activity | null} */ activity = null;
  /** @type {Invitation | null} */ invitation = null;
  /** @type {QuizState | null} */ quizState = null;
  phaseEndsAt = 0;
  takesPartInQuiz = true;
  undoUntil = 0;
  /** What has been sent and not answered, which is sent again after a reconnect. @type {{ pixel?: Delta } | null} */
  pending = null;
  #turns = { banked: 1, next_in_ms: 0, bonus: 0, at: 0 };
  #toast = { text: "", until: 0 };
  #sender = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  #number = 0;
  #joinAgainAt = Infinity;

  /**
   * @param {boolean} onlyWatches
   * @param {() => void} onChange
   */
  constructor(onlyWatches, onChange) {
    this.onlyWatches = onlyWatches;
    this.link = new Link(
      async (message) => {
        if (message instanceof ArrayBuffer) await this.#receivePicture(message);
        else this.#receive(message);
        onChange();
      },
      () => {
        [this.isUp, this.name, this.intents, this.adminProgress] = [false, "", [], null];
        this.loss ||= "The connection is lost";
        onChange();
      },
      (why) => {
        if (!this.isUp) this.loss = why;
        onChange();
      },
    );
    setInterval(() => Date.now() >= this.#joinAgainAt && this.#sendJoin(), 250);
  }

  get isOver() {
    return Date.now() >= this.finishAt;
  }

  get isStandaloneQuiz() {
    return typeof this.quizState?.seats === "number";
  }

  get toast() {
    return Date.now() < this.#toast.until ? this.#toast.text : "";
  }

  set toast(text) {
    this.#toast = { text: capitalized(text), until: Date.now() + TOAST_MS };
  }

  /** The player's turns now, and how long until the next. */
  get turns() {
    const { banked, next_in_ms, bonus, at } = this.#turns;
    const { cooldown_ms, bank } = this.settings;
    const overdue = Date.now() - at - next_in_ms;
    const earned = overdue < 0 ? 0 : 1 + (cooldown_ms ? Math.floor(overdue / cooldown_ms) : bank);
    return {
      banked: Math.min(bank, banked + earned),
      bonus,
      nextMs: earned * cooldown_ms - overdue,
    };
  }

  /** @param {Point} point */
  isProtected({ x, y }) {
    return this.conditions.protected.some(
      ({ corner, width, height }) =>
        x >= corner.x && y >= corner.y && x < corner.x + width && y < corner.y + height,
    );
  }

  /** @param {string} name */
  joinAs(name) {
    this.identity = { name, token: [...crypto.getRandomValues(new Uint8Array(32))] };
    try {
      localStorage.setItem(this.key, JSON.stringify(this.identity));
    } catch {
      this.toast = "This browser keeps nothing, so a reload makes you a new player";
    }
    this.#sendJoin();
  }

  /**
   * Places a pixel, or without one takes the last one back.
   * @param {Delta} [pixel]
   */
  request(pixel) {
    if (this.pending || !this.name) return;
    this.pending = { pixel };
    this.#number += 1;
    this.#sendPending();
  }

  /** @param {boolean} takesPartInQuiz */
  compete(takesPartInQuiz) {
    this.takesPartInQuiz = takesPartInQuiz;
    this.link.send({ Compete: takesPartInQuiz });
  }

  #sendJoin() {
    this.#joinAgainAt = Infinity;
    if (this.identity && this.isUp) this.link.send({ Join: this.identity });
  }

  #sendPending() {
    const request = { sender: this.#sender, number: this.#number, ...this.pending };
    if (this.pending) this.link.send(request.pixel ? { Place: request } : { Undo: request });
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.Ping !== undefined) this.link.send({ Pong: message.Ping });
    if (message.Welcome) this.#receiveWelcome(message.Welcome);
    if (message.Conditions) this.#receiveConditions(message.Conditions);
    if (message.Turns) this.#receiveTurns(message.Turns);
    if (message.Quiz !== undefined) this.#receiveQuiz(message.Quiz);
    if (message.AdminProgress !== undefined) this.adminProgress = message.AdminProgress;
    if (message.Inspected) this.inspected = { ...message.Inspected, at: Date.now() };
    if (message.Answer?.number === this.#number) this.#receiveAnswer(message.Answer.outcome);
    if (message.JoinRefused) this.#receiveRefusal(message.JoinRefused);
    if (message.Joined) {
      [this.name, this.refusal] = [message.Joined.name, null];
      this.#receiveTurns(message.Joined.turns);
      this.#sendPending();
    }
    if (message.Goodbye) {
      this.loss = capitalized(message.Goodbye.message);
      this.link.isFinished ||= message.Goodbye.code === KICKED;
    }
    this.settings = message.Settings ?? this.settings;
    this.online = message.Online?.players ?? this.online;
    this.intents = message.Intents ?? this.intents;
    this.admitCode = message.AdmitCode ?? this.admitCode;
    this.invitation = message.Invitation ?? this.invitation;
    this.activity = message.Activity ?? this.activity;
  }

  /** @param {Welcome} welcome */
  #receiveWelcome({ canvas, palette, settings, online, conditions }) {
    const key = `termplace ${canvas.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
    // Another canvas must never see this one's token.
    if (key !== this.key)
      [this.identity, this.pending, this.canvas] = [
        this.onlyWatches ? null : storedIdentity(key),
        null,
        null,
      ];
    [this.key, this.palette, this.settings, this.online] = [key, palette, settings, online.players];
    [this.isUp, this.loss, this.refusal, this.template, this.quizState] = [
      true,
      "",
      null,
      null,
      null,
    ];
    this.#receiveConditions(conditions);
    this.compete(this.takesPartInQuiz);
    this.#sendJoin();
  }

  /** @param {Conditions} conditions */
  #receiveConditions(conditions) {
    this.conditions = conditions;
    this.finishAt = Date.now() + (conditions.finish_in_ms ?? Infinity);
    if (this.#joinAgainAt < Infinity) this.#sendJoin();
  }

  /** @param {Refusal} refusal */
  #receiveRefusal(refusal) {
    const BAD_NAME = 6;
    [this.name, this.refusal, this.pending] = ["", refusal, null];
    if (refusal.code === BAD_NAME) this.identity = null;
    else this.#joinAgainAt = Date.now() + JOIN_RETRY_MS;
  }

  /** @param {Turns} turns */
  #receiveTurns(turns) {
    this.#turns = { ...turns, at: Date.now() };
  }

  /** @param {QuizState | null} quizState */
  #receiveQuiz(quizState) {
    [this.quizState, this.phaseEndsAt] = [quizState, Date.now() + (quizState?.left_ms ?? 0)];
    // A projector waits for the next game. A player who has walked away must not take a seat in it.
    this.link.isFinished ||=
      this.isStandaloneQuiz && quizState?.phase === "Over" && !this.onlyWatches;
    if (!quizState && !this.takesPartInQuiz) this.compete(true);
  }

  /** @param {NonNullable<Message["Answer"]>["outcome"]} outcome */
  #receiveAnswer(outcome) {
    this.undoUntil = outcome === "Placed" && this.pending?.pixel ? Date.now() + UNDO_MS : 0;
    if (outcome === "Unchanged") this.toast = "It has that colour already; no turn was spent";
    else if (outcome !== "Placed") this.toast = outcome.Refused.message;
    this.pending = null;
  }

  /** @param {ArrayBuffer} message */
  async #receivePicture(message) {
    const kind = new Uint8Array(message)[0];
    if (kind === TEMPLATE)
      this.template = message.byteLength > 1 ? await Picture.unpack(message, this.palette) : null;
    if (kind === CANVAS)
      [this.canvas, this.inspected] = [await Picture.unpack(message, this.palette), null];
    if (kind !== PIXELS) return;
    for (const delta of deltas(message)) {
      this.canvas?.set(delta);
      if (this.inspected?.pixel.x === delta.x && this.inspected.pixel.y === delta.y)
        this.inspected = null;
    }
  }
}

/**
 * @param {string} key
 * @returns {Identity | null}
 */
function storedIdentity(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}
