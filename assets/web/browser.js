// The browser's clock, storage and network, in the shapes that the session takes.

/** @import { Network } from "./session/link.js" */
/** @import { Store } from "./session/types" */
import { SERVER_SILENCE_MS } from "./generated/constants.js";

/**
 * @param {() => string} inviteKey
 * @returns {Network}
 */
export function network(inviteKey) {
  return {
    openSocket() {
      const address = new URL(`play?invite=${encodeURIComponent(inviteKey())}`, location.href);
      address.protocol = location.protocol.replace("http", "ws");
      return new WebSocket(address);
    },
    probe: () => fetch(".", { cache: "no-store", signal: AbortSignal.timeout(SERVER_SILENCE_MS) }),
  };
}

/**
 * A browser that is told to keep nothing throws on any use of its storage, and a full one on a write.
 * @param {"localStorage" | "sessionStorage"} kind
 * @returns {Store}
 */
export function store(kind) {
  return {
    get(key) {
      try {
        return JSON.parse(window[kind].getItem(key) ?? "null");
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[kind].setItem(key, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

/**
 * On some devices the monotonic clock stops during sleep, which only the calendar then shows.
 * @param {(ms: number) => void} handle Gets the time that the clock has missed.
 */
export function onWake(handle) {
  let lead = Date.now() - performance.now();
  document.addEventListener("visibilitychange", () => {
    const before = lead;
    lead = Date.now() - performance.now();
    handle(Math.max(0, lead - before));
  });
}
