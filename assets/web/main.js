// Puts the page together. With ?watch it makes no player, and suits a projector.

import { network, onWake, store } from "./browser.js";
import { Link } from "./session/link.js";
import { Session } from "./session/session.js";
import { offerLanguages } from "./ui/language.js";
import { Page } from "./ui/page.js";

/** Questions go out at this pace, however fast fingers move. */
const TICK_MS = 200;

async function start() {
  await offerLanguages(store("localStorage"));
  // A link code is after the #, which a browser does not send.
  const parameters = new URLSearchParams(`${location.search}&${location.hash.slice(1)}`);
  // A reload must not offer it again.
  if (parameters.has("link")) history.replaceState(null, "", location.pathname + location.search);
  const session = new Session(
    {
      now: () => performance.now(),
      send: (message) => link.send(message),
      browserStore: store("localStorage"),
      tabStore: store("sessionStorage"),
    },
    parameters,
  );
  const page = new Page(session);
  /** @type {Link} */
  const link = new Link(
    network(() => session.gate.key),
    session,
    (isOnCanvas) => (isOnCanvas ? page.stage.scheduleFrame() : page.scheduleFrame()),
  );
  onWake((ms) => link.handleSlept(ms));
  addEventListener("storage", () => session.player.adoptStored());
  addEventListener("hashchange", () => location.hash.startsWith("#link") && location.reload());
  const ticker = new Worker(new URL("tick.js", import.meta.url));
  ticker.onmessage = () => {
    link.handleTime();
    session.handleTime();
    page.handleTime();
  };
  ticker.postMessage(TICK_MS);
}

if (document.documentElement.className !== "unsupported") start();
