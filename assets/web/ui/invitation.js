// The ways to join, as the panel shows them.

/** @import { Invitation } from "../generated/messages" */
import { DEFAULT_PORT } from "../generated/constants.js";
import { hex } from "../session/text.js";
import { byId, make } from "./dom.js";

/**
 * The page's address for somebody else.
 * @param {Invitation} invitation
 */
export function linkOf({ web_url, privacy, key }) {
  return privacy === "Public" ? web_url : web_url?.replace(/\/?$/, `/?invite=${hex(key)}`);
}

/** @param {Invitation} invitation */
export function renderInvitation(invitation) {
  const { host, game_port, web_url, ssh_port, privacy, key } = invitation;
  const [bracketed, query] = [host.includes(":") ? `[${host}]` : host, `?invite=${hex(key)}`];
  const link = linkOf(invitation);
  const address = game_port === DEFAULT_PORT ? host : `${bracketed}:${game_port}`;
  const commands = [
    `termplace join ${privacy === "Private" ? `"${link}"` : address}`,
    ssh_port && `ssh -p ${ssh_port} NAME${privacy === "Private" ? `+${hex(key)}` : ""}@${host}`,
  ];
  const isOnlyByProxy = /^(127\.|::1$)/.test(host) && web_url && !web_url.includes(host);
  const ways = [link, ...(isOnlyByProxy ? [] : commands)].flatMap((way) => way || []);
  // Lines that are left alone can be selected and copied.
  if (byId("ways").textContent === ways.join("")) return;
  byId("ways").replaceChildren(...ways.map((way) => make("li", way)));
  // The last parameter makes the browser fetch the code again when the server's address has changed.
  byId("qr").setAttribute("src", `qr.svg${query}&at=${encodeURIComponent(web_url ?? "")}`);
  byId("qr").hidden = !web_url;
}
