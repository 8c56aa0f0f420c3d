// Who this browser plays as, and their turns.

/** @import { Arrival, Profile, Refusal, Turns } from "../generated/messages" */
/** @import { Board } from "./board.js" */
/** @import { Context } from "./types" */
import { JOIN_RETRY_MS } from "../generated/constants.js";
import { t } from "./text.js";

/** The refusals that wait for the person to answer. */
const NOT_RETRIED = ["BadName", "NameKnown", "WrongCode", "Revoked"];

/** @typedef {{ name: string, token: number[] }} Identity */

export class Player {
  /** As the server last knew the player. Empty until they have joined. */
  name = "";
  isJoined = false;
  /** @type {string | null} */
  team = null;
  /** @type {Refusal | null} */
  refusal = null;
  /** Whether this browser may do all that its player may. */
  isTrusted = false;
  /** The code for the host to admit or confirm, while the player waits for that. */
  admitCode = "";
  /** @type {Identity | null} */
  #identity = null;
  /** What is to become of this browser if the server does not know it. @type {Arrival} */
  #arrival = "Ask";
  /** Whether the name has been typed since the page was opened. */
  #isNameNew = false;
  /** Whether a link code is to be typed, so that the stored player is left alone. */
  #awaitsCode;
  /** Whether the name or the arrival has changed since the join that is on its way. */
  #isJoinOld = false;
  #isConnected = false;
  #isJoining = false;
  #joinAgainAt = Infinity;
  #turns = { banked: 1, next_in_ms: 0, bonus: 0, at: 0 };
  #cx;
  #board;

  /**
   * @param {Context} cx
   * @param {Board} board
   * @param {boolean} awaitsCode
   */
  constructor(cx, board, awaitsCode) {
    this.#awaitsCode = awaitsCode;
    this.#cx = cx;
    this.#board = board;
  }

  get needsName() {
    return !this.#awaitsCode && (!this.#identity || this.refusal?.reason === "BadName");
  }

  get awaitsCode() {
    return this.#awaitsCode;
  }

  /** The name that this browser has played under, or has asked for. */
  get storedName() {
    return this.#stored()?.name ?? "";
  }

  /** The player's turns now. `lockMs` is 0 while there is one to spend. */
  get turns() {
    const { next_in_ms, bonus, at } = this.#turns;
    const { cooldown_ms, bank } = this.#board.settings;
    const overdue = this.#cx.now() - at - next_in_ms;
    const earned = overdue < 0 ? 0 : 1 + (cooldown_ms ? Math.floor(overdue / cooldown_ms) : bank);
    const banked = Math.min(bank, this.#turns.banked + earned);
    return { banked, bonus, lockMs: banked || bonus ? 0 : -overdue };
  }

  /**
   * If another tab has made a player meanwhile, its token is kept, and so is that player.
   * @param {string} name
   */
  joinAs(name) {
    const isRepeat = this.#isJoining && name === this.#identity?.name && this.#arrival === "Ask";
    if (this.isJoined || isRepeat) return;
    const known = this.#stored() ?? this.#identity;
    this.#identity = { name, token: known?.token ?? randomToken() };
    this.#isNameNew = true;
    this.#store();
    this.#arrive("Ask");
  }

  /** Asks the host to confirm that this is the player who has the name. */
  claim() {
    this.#arrive("Claim");
  }

  /**
   * A browser that is a player already gets a new token, which is stored only if the code is right.
   * @param {string} code
   */
  link(code) {
    this.#identity ??= { name: "", token: randomToken() };
    this.#arrive({ Link: code });
  }

  /** After a revocation, lets the next visit start as a new device. */
  forget() {
    if (String(this.#stored()?.token) === String(this.#identity?.token))
      this.#cx.browserStore.set(this.#board.key, null);
  }

  /** Joins as the player that this tab or another has stored, if this tab has none yet. */
  adoptStored() {
    if (!this.needsName) return;
    this.#identity = this.#stored() ?? this.#identity;
    this.#join();
  }

  handleConnected() {
    this.#isConnected = true;
    if (this.needsName) this.adoptStored();
    else this.#join();
  }

  handleDisconnected() {
    this.#isConnected = this.#isJoining = this.isJoined = false;
  }

  /** @param {{ name: string, profile: Profile, is_trusted: boolean }} joined */
  handleJoined({ name, profile, is_trusted }) {
    const greeting = this.#greeting(name);
    if (greeting) this.#cx.toast(greeting);
    this.name = name;
    this.team = profile.team;
    this.isTrusted = is_trusted;
    this.isJoined = true;
    this.#isJoining = this.#isJoinOld = this.#isNameNew = this.#awaitsCode = false;
    this.#arrival = "Ask";
    this.refusal = null;
    this.admitCode = "";
    this.#storeName();
  }

  /** @param {{ name: string, profile: Profile }} news */
  handleProfile({ name, profile: { team } }) {
    const [oldName, oldTeam] = [this.name, this.team];
    this.team = team;
    this.name = name;
    this.#storeName();
    if (name !== oldName) this.#cx.toast(t("join.nowCalled", { name }));
    else if (team !== oldTeam)
      this.#cx.toast(team ? t("team.joined", { team }) : t("team.removed"));
  }

  /** @param {{ why: Refusal, admit_code: string | null }} refused */
  handleRefusal({ why, admit_code }) {
    this.refusal = why;
    this.admitCode = admit_code ?? "";
    this.team = null;
    this.#isJoining = this.isJoined = false;
    if (this.#isJoinOld) this.#join();
    else if (!NOT_RETRIED.includes(why.reason)) this.#joinAgainAt = this.#cx.now() + JOIN_RETRY_MS;
  }

  /** A new board is the cue to ask again. */
  handleBoard() {
    if (this.#joinAgainAt < Infinity) this.#join();
  }

  /** @param {Turns} turns */
  handleTurns(turns) {
    this.#turns = { ...turns, at: this.#cx.now() };
  }

  handleTime() {
    if (this.#cx.now() >= this.#joinAgainAt) this.#join();
  }

  /** @param {Arrival} arrival */
  #arrive(arrival) {
    if (this.isJoined) return;
    this.#arrival = arrival;
    this.#isJoinOld = true;
    this.#join();
  }

  /** The server closes a connection that asks twice without waiting for the answer. */
  #join() {
    this.#joinAgainAt = Infinity;
    if (!this.#identity || !this.#isConnected || this.#isJoining) return;
    this.#isJoining = true;
    this.#isJoinOld = false;
    this.#cx.send({ Join: { ...this.#identity, arrival: this.#arrival } });
  }

  /**
   * What there is to say about the name that the server has for the player.
   * @param {string} name
   */
  #greeting(name) {
    const wanted = this.#identity?.name ?? name;
    if (this.#arrival !== "Ask" || this.refusal?.reason === "Claimed")
      return t("join.welcomeBack", { name });
    if (wanted === name) return "";
    if (!this.#isNameNew) return t("join.renamed", { wanted, name });
    const isNumbered = /-\d+$/.test(name) && !wanted.endsWith(name.slice(name.lastIndexOf("-")));
    return t(isNumbered ? "join.numbered" : "join.playsAs", { wanted, name });
  }

  #storeName() {
    if (!this.#identity || this.#identity.name === this.name) return;
    this.#identity.name = this.name;
    this.#store();
  }

  #store() {
    if (!this.#cx.browserStore.set(this.#board.key, this.#identity))
      this.#cx.toast(t("join.keepsNothing"));
  }

  #stored() {
    return storedIdentity(this.#cx, this.#board.key);
  }
}

/**
 * @param {Context} cx
 * @param {string} key A canvas's.
 * @returns {Identity | null}
 */
export function storedIdentity(cx, key) {
  const stored = cx.browserStore.get(key);
  return typeof stored?.name === "string" && stored.token?.length === 32 ? stored : null;
}

export function randomToken() {
  return [...crypto.getRandomValues(new Uint8Array(32))];
}
