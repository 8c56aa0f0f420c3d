// Who this browser plays as, and their turns.

/** @import { Profile, Refusal, Turns } from "../generated/messages" */
/** @import { Board } from "./board.js" */
/** @import { Context } from "./types" */
import { JOIN_RETRY_MS } from "../generated/constants.js";
import { phrase } from "./text.js";

/** @typedef {{ name: string, token: number[] }} Identity */

export class Player {
  /** As the server last knew the player. Empty until they have joined. */
  name = "";
  isJoined = false;
  /** @type {string | null} */
  team = null;
  /** @type {Refusal | null} */
  refusal = null;
  /** The code for the host to admit, while the player waits for that. */
  admitCode = "";
  /** @type {Identity | null} */
  #identity = null;
  #isConnected = false;
  #isJoining = false;
  #joinAgainAt = Infinity;
  #turns = { banked: 1, next_in_ms: 0, bonus: 0, at: 0 };
  #cx;
  #board;

  /**
   * @param {Context} cx
   * @param {Board} board
   */
  constructor(cx, board) {
    this.#cx = cx;
    this.#board = board;
  }

  get needsName() {
    return !this.#identity || this.refusal?.reason === "BadName";
  }

  /** As a bot sends it. */
  get token() {
    return (this.#identity?.token ?? []).map((it) => it.toString(16).padStart(2, "0")).join("");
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
    if (this.#isJoining || !this.needsName) return;
    const known = this.#stored() ?? this.#identity;
    const token = known?.token ?? [...crypto.getRandomValues(new Uint8Array(32))];
    this.#identity = { name, token };
    if (!this.#cx.browserStore.set(this.#board.key, this.#identity))
      this.#cx.toast("This browser keeps nothing, so a reload makes you a new player");
    this.#join();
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

  /** @param {{ name: string, profile: Profile }} joined */
  handleJoined({ name, profile }) {
    this.name = name;
    this.team = profile.team;
    this.isJoined = true;
    this.#isJoining = false;
    this.refusal = null;
    this.admitCode = "";
    const wanted = this.#identity?.name ?? name;
    if (wanted !== name)
      this.#cx.toast(phrase`You play as ${name}, since “${wanted}” is not available`);
    this.#storeName();
  }

  /** @param {{ name: string, profile: Profile }} news */
  handleProfile({ name, profile: { team } }) {
    const [oldName, oldTeam] = [this.name, this.team];
    this.team = team;
    this.name = name;
    this.#storeName();
    if (name !== oldName) this.#cx.toast(phrase`You are now called ${name}`);
    else if (team !== oldTeam)
      this.#cx.toast(team ? phrase`You are in the team ${team}` : "Your team has been removed");
  }

  /** @param {{ why: Refusal, admit_code: string | null }} refused */
  handleRefusal({ why, admit_code }) {
    this.refusal = why;
    this.admitCode = admit_code ?? "";
    this.team = null;
    this.#isJoining = this.isJoined = false;
    if (why.reason !== "BadName") this.#joinAgainAt = this.#cx.now() + JOIN_RETRY_MS;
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

  /** The server closes a connection that asks twice without waiting for the answer. */
  #join() {
    this.#joinAgainAt = Infinity;
    if (!this.#identity || !this.#isConnected || this.#isJoining) return;
    this.#isJoining = true;
    this.#cx.send({ Join: this.#identity });
  }

  #storeName() {
    if (!this.#identity || this.#identity.name === this.name) return;
    this.#identity.name = this.name;
    this.#cx.browserStore.set(this.#board.key, this.#identity);
  }

  /** @returns {Identity | null} */
  #stored() {
    const stored = this.#cx.browserStore.get(this.#board.key);
    return typeof stored?.name === "string" && stored.token?.length === 32 ? stored : null;
  }
}
