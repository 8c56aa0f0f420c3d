// The palette, the line about the selected pixel, and the buttons that place and undo.

/** @import { Position as Point } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
/** @import { Phrase } from "../session/types" */
/** @import { Cursor } from "./cursor.js" */
import { isSamePoint } from "../session/geometry.js";
import { ago, capitalized, coordinates, countdown, phrase } from "../session/text.js";
import { byId, css, enable, make, say } from "./dom.js";
import { setMeaning } from "./taps.js";

export class Dock {
  /** @type {HTMLButtonElement[]} */
  #swatches = [];
  #shownColor = -1;
  #session;
  #cursor;

  /**
   * @param {Session} session
   * @param {Cursor} cursor
   */
  constructor(session, cursor) {
    this.#session = session;
    this.#cursor = cursor;
    byId("place").onclick = () => cursor.place();
    byId("pick").onclick = () => cursor.takeColorOf(cursor.selected);
    byId("undo").onclick = () =>
      session.placer.queued ? session.placer.cancel() : session.placer.undo();
  }

  handleNewBoard() {
    this.#swatches = this.#session.board.palette.map((swatch, index) => {
      const button = make("button");
      button.title = swatch.name;
      button.setAttribute("aria-label", swatch.name);
      button.style.backgroundColor = css(swatch);
      button.onclick = () => this.#cursor.choose(index);
      return button;
    });
    this.#shownColor = -1;
    byId("palette").replaceChildren(...this.#swatches);
  }

  /** @param {Point} step Along the palette's rows, and between them. */
  stepColor({ x, y }) {
    const [first, count] = [this.#swatches[0], this.#swatches.length];
    const columns = this.#swatches.filter((swatch) => swatch.offsetTop === first.offsetTop).length;
    if (count) this.#cursor.choose((this.#cursor.color + x + y * columns + count) % count);
  }

  render() {
    const { placer, board, toast } = this.#session;
    if (!board.palette.length) return;
    if (this.#shownColor !== this.#cursor.color) this.#renderPalette();
    say("story-text", toast || this.#story());
    byId("story").classList.toggle("toast", toast !== "");
    say("undo", placer.queued ? "Cancel" : "Undo");
    enable("undo", placer.queued || placer.canUndo);
    setMeaning(byId("undo"), placer.queued !== null);
    enable("pick", this.#cursor.selected);
    this.#renderPlace();
  }

  /** Tab stops at the chosen colour only, and the arrow keys reach the others. */
  #renderPalette() {
    const chosen = this.#swatches[(this.#shownColor = this.#cursor.color)];
    for (const swatch of this.#swatches) {
      swatch.setAttribute("aria-pressed", String(swatch === chosen));
      swatch.tabIndex = swatch === chosen ? 0 : -1;
    }
    if (byId("palette").contains(document.activeElement)) chosen.focus();
    // A swatch that is partly in sight may be under a finger, and so stays where it is.
    const [box, own] = [byId("palette").getBoundingClientRect(), chosen.getBoundingClientRect()];
    if (own.bottom <= box.top || own.top >= box.bottom) chosen.scrollIntoView({ block: "nearest" });
  }

  #renderPlace() {
    const [{ board, player }, { isArmed, color }] = [this.#session, this.#cursor];
    const [button, obstacle, swatch] = [byId("place"), this.#obstacle(), board.palette[color]];
    const action = `${this.#session.placer.mustWait ? "queue" : "place"} ${swatch.name}`;
    say("place-text", obstacle || capitalized(isArmed ? `Enter again to ${action}` : action));
    say("place-detail", this.#status(obstacle ? swatch.name : ""));
    enable("place", !obstacle);
    const isReady = !obstacle && !this.#session.placer.mustWait;
    button.dataset.tone = isArmed && !obstacle ? "warning" : isReady ? "good" : "plain";
    const { lockMs } = player.turns;
    const earned = lockMs && 1 - lockMs / Math.max(lockMs, board.settings.cooldown_ms);
    button.style.setProperty("--progress", `${100 * earned}%`);
    button.style.setProperty("--chosen", css(swatch));
  }

  /** Why the button does nothing now, if there is a reason. */
  #obstacle() {
    const [{ player, placer, board, isFinished }, { pixel }] = [this.#session, this.#cursor];
    if (!player.name || player.refusal || isFinished) return "Not playing";
    if (board.isOver) return "Finished";
    if (!board.canvas) return "Loading";
    if (!pixel) return "Pick a pixel";
    if (board.isProtected(pixel)) return "Protected";
    const { sending, queued } = placer;
    if (isSamePoint(sending, pixel) && sending?.color === pixel.color) return "Sending";
    if (isSamePoint(queued, pixel) && queued?.color === pixel.color) return "Queued";
    return placer.whyNot(pixel) ? "Pick a pixel" : "";
  }

  /** @param {string} colorName */
  #status(colorName) {
    const { player, board } = this.#session;
    const [{ lockMs, banked, bonus }, { bank }] = [player.turns, board.settings];
    if (!player.isJoined) return player.name && !player.refusal ? "Offline" : "";
    const lock = lockMs
      ? `Locked ${countdown(lockMs)}`
      : `Ready${bank > 1 ? ` ${banked}/${bank}` : ""}`;
    const parts = [
      board.conditions.paused ? "Paused" : lock,
      bonus && `★ ${bonus} bonus`,
      colorName,
    ];
    return parts.filter(Boolean).join(" · ");
  }

  /** @returns {Phrase} */
  #story() {
    const [{ board, subscriptions }, { selected }] = [this.#session, this.#cursor];
    if (!board.canvas) return "";
    if (!selected) return "Tap a pixel. Drag or pinch to look around.";
    const story = `${coordinates(selected)} is ${board.colorNameAt(selected)}`;
    const [author, end] = [
      subscriptions.authorOf(selected),
      board.isProtected(selected) ? ", and protected by the host" : "",
    ];
    return author ? phrase`${story}, by ${author.name} ${ago(author.age_ms)}${end}` : story + end;
  }
}
