// The dialog with the player's name and devices, and the code that links another.

/** @import { DeviceInfo, DeviceKind } from "../generated/messages" */
/** @import { Session } from "../session/session.js" */
/** @import { TextKey } from "../session/types" */
import { ago, plain, t } from "../session/text.js";
import { Dialog } from "./dialog.js";
import { byId, enable, inputById, make, say } from "./dom.js";
import { describeTrouble } from "./notices.js";
import { REACTION_MS, setMeaning } from "./taps.js";

/** @type {Record<DeviceKind, TextKey>} */
const KINDS = {
  Terminal: "device.terminal",
  SshKey: "device.sshKey",
  SshVisit: "device.sshVisit",
  Browser: "device.browser",
  Bot: "device.bot",
  Unknown: "device.older",
};

export class YouDialog {
  #dialog = new Dialog("you");
  #codeDialog = new Dialog("code-dialog");
  /** The device whose button has been pressed once. */
  #doomed = 0;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    byId("renaming").onsubmit = (event) => {
      event.preventDefault();
      const name = inputById("own-name").value.trim();
      if (name) session.devices.rename(name);
    };
    byId("link-device").onclick = () => session.devices.askForCode();
    byId("use-code").onclick = () => (location.hash = "link");
    const hideCode = () => this.#codeDialog.isOpen || session.devices.hideCode();
    this.#codeDialog.element.addEventListener("click", hideCode);
    this.#codeDialog.element.oncancel = () => session.devices.hideCode();
  }

  open() {
    inputById("own-name").value = this.#session.player.name;
    this.#session.devices.problem = "";
    this.#doomed = 0;
    this.#dialog.open();
  }

  render() {
    const { devices, player, isUp, gate, toast } = this.#session;
    if (this.#session.isFinished || player.refusal) this.#dialog.close();
    const code = this.#dialog.isOpen ? devices.code : "";
    if (code && !this.#codeDialog.isOpen) {
      byId("link-qr").setAttribute("src", `qr.svg?invite=${gate.key}&link=${code}`);
      this.#codeDialog.open();
    }
    if (!code) this.#codeDialog.close();
    say("shown-code", code);
    if (!this.#dialog.isOpen) return;
    if (player.isJoined) devices.refresh();
    say("you-problem", isUp ? devices.problem || toast : describeTrouble(this.#session));
    byId("you-problem").classList.toggle("news", isUp && !devices.problem);
    enable("link-device", player.isJoined);
    const list = byId("devices");
    while (list.children.length > devices.all.length) list.lastChild?.remove();
    devices.all.forEach((device, index) =>
      this.#renderRow(device, list.children[index] ?? list.appendChild(emptyRow())),
    );
  }

  /**
   * The rows are kept and filled again, so that the button with the focus stays.
   * @param {DeviceInfo} device
   * @param {Element} row
   */
  #renderRow({ id, kind, is_this, is_online, is_trusted, away_ms }, row) {
    const [title, detail, button] = /** @type {NodeListOf<HTMLElement>} */ (
      row.querySelectorAll("b, small, button")
    );
    const isDoomed = this.#doomed === id;
    title.textContent = `${plain(t(KINDS[kind]))} ${id}`;
    const isSafer = is_trusted && !this.#session.player.isTrusted;
    const state = is_this ? t("you.thisOne") : is_online ? t("you.online") : ago(away_ms);
    detail.textContent = plain(isSafer ? t("you.safer", { state }) : state);
    button.textContent = plain(t(isDoomed ? "you.sure" : "you.revoke"));
    button.dataset.tone = isDoomed ? "danger" : "";
    button.toggleAttribute("disabled", isSafer);
    button.onclick = () => (isDoomed ? this.#session.devices.revoke(id) : (this.#doomed = id));
    setMeaning(button, `${id} ${isDoomed}`, isDoomed ? REACTION_MS : 0);
  }
}

function emptyRow() {
  return make("li", make("span", make("b"), make("small")), make("button"));
}
