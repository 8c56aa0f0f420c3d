// The palette and the line about the chosen pixel. On a phone they come only when they are needed.

/** @import { Position as Point } from "../generated/messages" */
/** @import { Phrase } from "../session/types" */
/** @import { Page } from "./page.js" */
import { ago, colorName, coordinates, t } from "../session/text.js";
import { byId, css, enable, fitText, label, make, say } from "./dom.js";
import { setMeaning } from "./taps.js";

const HAS_MOUSE = matchMedia("(hover: hover)");

export class Sheet {
  /** @type {HTMLButtonElement[]} */
  #swatches = [];
  #shownColor = -1;
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    byId("pick").onclick = () => page.cursor.takeColorOf(page.cursor.selected);
    byId("let-go").onclick = () => page.cursor.select(null);
  }

  handleNewBoard() {
    this.#swatches = this.#page.session.board.palette.map((swatch, index) => {
      const button = make("button");
      button.style.backgroundColor = css(swatch);
      button.onclick = () => this.#page.cursor.choose(index);
      return button;
    });
    this.#shownColor = -1;
    byId("palette").replaceChildren(...this.#swatches);
  }

  /** @param {Point} step Along the palette's rows, and between them. */
  stepColor({ x, y }) {
    const [{ cursor }, first, count] = [this.#page, this.#swatches[0], this.#swatches.length];
    const columns = this.#swatches.filter((swatch) => swatch.offsetTop === first.offsetTop).length;
    if (count) cursor.choose((cursor.color + x + y * columns + count) % count);
  }

  render() {
    const { session, cursor, templateTools, brush, canDraw } = this.#page;
    const isShown =
      canDraw && (cursor.selected !== null || templateTools.isOpen || brush.tool !== null);
    document.body.classList.toggle("shows-sheet", isShown);
    setMeaning(byId("sheet"), byId("sheet").offsetWidth > 0);
    byId("choosing").hidden = templateTools.isOpen;
    if (!this.#swatches.length) return;
    this.#swatches.forEach((it, index) => label(it, colorName(session.board.palette[index])));
    if (this.#shownColor !== cursor.color && byId("palette").offsetWidth) this.#renderPalette();
    say("story-text", this.#story());
    fitText(byId("story"));
    for (const id of ["pick", "share", "let-go"]) enable(id, cursor.selected);
  }

  /** Tab stops at the chosen colour only, and the arrow keys reach the others. */
  #renderPalette() {
    const chosen = this.#swatches[(this.#shownColor = this.#page.cursor.color)];
    for (const swatch of this.#swatches) {
      swatch.setAttribute("aria-pressed", String(swatch === chosen));
      swatch.tabIndex = swatch === chosen ? 0 : -1;
    }
    if (byId("palette").contains(document.activeElement)) chosen.focus();
    // A swatch that is partly in sight may be under a finger, and so stays where it is.
    const [box, own] = [byId("palette").getBoundingClientRect(), chosen.getBoundingClientRect()];
    if (own.bottom <= box.top || own.top >= box.bottom) chosen.scrollIntoView({ block: "nearest" });
  }

  /** @returns {Phrase} */
  #story() {
    const [{ board, subscriptions }, { selected }] = [this.#page.session, this.#page.cursor];
    if (!board.canvas) return "";
    if (!selected) return t(HAS_MOUSE.matches ? "pixel.mouseHint" : "pixel.hint");
    const author = subscriptions.authorOf(selected);
    let story = t("pixel.is", { where: coordinates(selected), color: board.colorNameAt(selected) });
    if (author) story = t("pixel.by", { story, name: author.name, when: ago(author.age_ms) });
    return board.isProtected(selected) ? t("pixel.protected", { story }) : story;
  }
}
