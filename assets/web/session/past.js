// Questions about the history, whose answers come in parts.

/** @import { Page, PastQuery, Report } from "../generated/messages" */
/** @import { Context } from "./types" */
import { joined } from "./frames.js";
import { Reader } from "./postcard.js";
import { explain, plain, t } from "./text.js";

/** The other parts of the session use those below it. */
export const FIRST_PAST_ID = 2;
/** After a refusal, a question is asked again this much later. */
const RETRY_MS = 2000;

export class Past {
  /** @type {Map<number, { parts: Uint8Array[], resolve: (report: Report) => void }>} */
  #open = new Map();
  #nextId = FIRST_PAST_ID;
  #isUp = false;
  #cx;

  /** @param {Context} cx */
  constructor(cx) {
    this.#cx = cx;
  }

  /**
   * A lost connection gives a refusal.
   * @param {PastQuery} query
   * @returns {Promise<Report>}
   */
  ask(query) {
    return new Promise((resolve) => {
      const id = this.#nextId++;
      this.#open.set(id, { parts: [], resolve });
      if (this.#isUp) this.#cx.send({ Ask: { id, query: { Past: query } } });
      else this.handleDisconnected();
    });
  }

  /** @param {{ id: number, result: Page }} reply */
  handleReply({ id, result: { report, next } }) {
    const open = this.#open.get(id);
    if (!open) return;
    if ("Part" in report) open.parts.push(report.Part);
    if (next) return this.#cx.send({ Ask: { id, query: next } });
    this.#open.delete(id);
    open.resolve(
      "Part" in report ? new Reader(joined(open.parts)).read({ type: "Report" }) : report,
    );
  }

  handleConnected() {
    this.#isUp = true;
  }

  handleDisconnected() {
    this.#isUp = false;
    for (const { resolve } of this.#open.values())
      resolve({ Refused: { reason: "Other", message: plain(t("notice.lost")), cause: null } });
    this.#open.clear();
  }
}

/** A question that is asked again whenever it changes, but never while the last is unanswered. */
export class Asking {
  /** Why the last one was refused. */
  problem = "";
  #last = { key: "", at: -Infinity };
  #isOpen = false;
  #past;
  #times;

  /**
   * @param {Past} past
   * @param {{ gapMs: number, lifeMs: number }} times The least between two questions, and how long an answer is good.
   */
  constructor(past, times) {
    this.#past = past;
    this.#times = times;
  }

  /**
   * Asks if that is due. `use` gets no refusal.
   * @param {{ key: unknown, query: PastQuery, now: number }} wanted
   * @param {(report: Report) => void | Promise<void>} use
   */
  async poll({ key, query, now }, use) {
    const text = JSON.stringify(key);
    const { gapMs, lifeMs } = this.#times;
    const waitMs = this.problem ? RETRY_MS : text === this.#last.key ? lifeMs : gapMs;
    if (this.#isOpen || now - this.#last.at < waitMs) return;
    [this.#last, this.#isOpen] = [{ key: text, at: now }, true];
    try {
      const report = await this.#past.ask(query);
      this.problem = "Refused" in report ? plain(explain(report.Refused)) : "";
      if (!this.problem) await use(report);
    } finally {
      this.#isOpen = false;
    }
  }
}
