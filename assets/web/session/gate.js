// What the page shows a server that lets no stranger in without the invitation.

/** @import { Invitation } from "../generated/messages" */
/** @import { Context } from "./types" */
import { storedIdentity } from "./player.js";
import { hex } from "./text.js";

/** A reload, or the way to ?watch, may lose the key that was in the address. */
const STORED_KEY = "termplace invitation";

export class Gate {
  #cx;
  #given;

  /**
   * @param {Context} cx
   * @param {string[]} given The invitation's key and the link code in the page's address.
   */
  constructor(cx, given) {
    this.#cx = cx;
    this.#given = given;
  }

  /** The latest key that the page knows, for its own requests. */
  get key() {
    return String(this.#cx.browserStore.get(STORED_KEY) ?? this.#given[0] ?? "");
  }

  /** @param {string} canvasKey What the canvas's identity is stored under. */
  knock(canvasKey) {
    const token = storedIdentity(this.#cx, canvasKey)?.token;
    const keys = [this.key, ...this.#given].filter(Boolean);
    this.#cx.send({ Knock: { keys: [...new Set(keys)], tokens: token ? [token] : [] } });
  }

  /** @param {Invitation} invitation */
  handleInvitation({ key }) {
    if (!this.#cx.browserStore.set(STORED_KEY, hex(key))) this.#given = [hex(key)];
  }
}
