// The buttons that are always there: the template's, the countdown that places, and Undo.

/** @import { TextKey } from "../session/types" */
/** @import { Page } from "./page.js" */
import { isSamePoint } from "../session/geometry.js";
import { clock, colorName, dotted, grouped, t } from "../session/text.js";
import { byId, css, enable, fitText, say, showIcon } from "./dom.js";
import { setMeaning } from "./taps.js";

export class Dock {
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    byId("place").onclick = () => this.#obstacle() || page.cursor.place();
    byId("undo").onclick = () => page.session.queue.takeBack();
  }

  render() {
    const { placer, queue, board } = this.#page.session;
    say("undo-text", t(queue.length ? "queue.cancel" : "place.undo"));
    enable("undo", queue.length || placer.canUndo);
    setMeaning(byId("undo"), queue.length > 0);
    this.#renderNext();
    if (board.palette.length) this.#renderPlace();
    else say("place-text", t("place.loading"));
  }

  #renderNext() {
    const { icon, text, name = "", progress = 0, action } = this.#next();
    showIcon("next-icon", icon);
    say("next-name", name);
    say("next-text", text);
    byId("next").style.setProperty("--progress", `${100 * progress}%`);
    byId("next").onclick = action;
    setMeaning(byId("next"), icon);
    enable("next", this.#page.canDraw);
  }

  #next() {
    const [page, { current, own, right, total }] = [this.#page, this.#page.session.templates];
    if (!current && page.teamMenu.isDue)
      return { icon: "people", text: t("team.short"), action: () => page.teamMenu.open() };
    if (!current)
      return { icon: "picture", text: t("template.label"), action: () => page.openTemplateTools() };
    return {
      icon: own ? "picture" : "target",
      name: t(own ? "template.label" : "template.next"),
      text: `${grouped(right)}/${grouped(total)}`,
      progress: right / total,
      action: () => (own ? page.openTemplateTools() : page.goToWrongPixel()),
    };
  }

  /** It is never disabled, which would take the focus from it after each pixel. */
  #renderPlace() {
    const [{ board, player, placer, queue }, { isArmed, color }] = [
      this.#page.session,
      this.#page.cursor,
    ];
    const [button, obstacle, swatch] = [byId("place"), this.#obstacle(), board.palette[color]];
    const [lockMs, mustWait] = [
      player.isJoined ? player.turns.lockMs : 0,
      placer.mustWait || queue.length > 0,
    ];
    const again = mustWait ? "place.againToQueue" : "place.againToPlace";
    const verb = isArmed ? again : mustWait ? "place.queue" : "place.place";
    const action = t(obstacle ?? verb, { color: colorName(swatch) });
    const counts = lockMs > 0 && !isArmed;
    say("place-text", counts ? clock(lockMs) : action);
    say(
      "place-detail",
      counts && !obstacle ? action : this.#status(obstacle && !counts ? colorName(swatch) : ""),
    );
    button.classList.toggle("counts", counts);
    fitText(byId("place-text"));
    button.setAttribute("aria-disabled", String(obstacle !== null));
    button.dataset.tone = obstacle ? "plain" : isArmed ? "warning" : mustWait ? "plain" : "good";
    const earned = lockMs && 1 - lockMs / Math.max(lockMs, board.settings.cooldown_ms);
    button.style.setProperty("--progress", `${Math.round(100 * earned)}%`);
    button.style.setProperty("--chosen", css(swatch));
  }

  /**
   * Why the button does nothing now, if there is a reason.
   * @returns {TextKey | null}
   */
  #obstacle() {
    const { player, placer, queue, board, isFinished } = this.#page.session;
    const { pixel } = this.#page.cursor;
    if (!player.name || player.refusal || isFinished) return "place.notPlaying";
    if (board.isOver) return "state.finished";
    if (!board.canvas) return "place.loading";
    if (!pixel) return this.#page.brush.tool ? "place.draw" : "place.pickPixel";
    if (board.isProtected(pixel)) return "place.protected";
    if (isSamePoint(placer.sending, pixel) && placer.sending?.color === pixel.color)
      return "place.sending";
    if (queue.colorAt(pixel) === pixel.color) return "place.queued";
    return queue.whyNot(pixel) ? "place.pickPixel" : null;
  }

  /** @param {string} color */
  #status(color) {
    const { player, board, queue } = this.#page.session;
    const [{ lockMs, banked, bonus }, { bank }] = [player.turns, board.settings];
    const queued = queue.length && t("queue.count", { count: queue.length });
    if (!player.isJoined)
      return player.name && !player.refusal ? dotted(t("place.offline"), queued) : "";
    const ready = ["", t("place.ready"), bank > 1 ? ` ${banked}/${bank}` : ""];
    const lock = board.conditions.paused ? t("state.paused") : lockMs ? t("place.locked") : ready;
    return dotted(
      lock,
      queued,
      bonus && t("place.bonus", { count: bonus }),
      !bonus && !queued && color,
    );
  }
}
