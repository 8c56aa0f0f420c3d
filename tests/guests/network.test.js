// The page on bad Wi-Fi, after sleep, and in two tabs.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  bitmap,
  DESKTOP,
  eventually,
  expectColor,
  PACKS,
  PHONE,
  recordSent,
  RED,
  Room,
} from "./room.js";

/** A relay on loopback to the page's port, whose connections share `bytesPerSecond` and can be cut. */
async function relay(t, room, bytesPerSecond = Infinity) {
  const [sockets, link] = [new Set(), { isCut: false }];
  let freeAt = 0;
  const server = createServer(async (near) => {
    const far = connect(new URL(room.banner.web).port, "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.on("close", () => far.destroy()).pipe(far);
    try {
      for await (const chunk of far) {
        for (let at = 0; at < chunk.length; at += 4096) {
          if (link.isCut) return;
          const part = chunk.subarray(at, at + 4096);
          freeAt = Math.max(freeAt, performance.now()) + (1000 * part.length) / bytesPerSecond;
          await sleep(freeAt - performance.now());
          near.write(part);
        }
      }
    } catch {
      // One side has gone, and the other is closed next.
    } finally {
      near.end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  link.cut = () => {
    link.isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  t.after(() => server.close(link.cut()));
  return Object.assign(link, { url: `http://127.0.0.1:${server.address().port}` });
}

/** A megapixel of noise, which is 490 KB as sent. */
async function noisyRoom(t) {
  const room = new Room(t);
  let seed = 1;
  const noise = () => (seed = (seed * 48271) % 2147483647) % 256;
  room.write(
    "noise.bmp",
    bitmap(1000, 1000, () => [noise(), noise(), noise()]),
  );
  room.runAlone("import", "noise.bmp", "--file", "noise.termplace");
  await room.host("serve noise.termplace --cooldown 0");
  return room;
}

test("a download that is cut off goes on, and a reconnect gets only what it has missed", async (t) => {
  const room = await noisyRoom(t);
  const [link, cy] = [await relay(t, room, 150_000), await room.blankPage(PHONE)];
  const received = [];
  cy.on("websocket", (socket) => {
    const index = received.push(0) - 1;
    socket.on("framereceived", ({ payload }) => (received[index] += payload.length));
  });
  const whileCut = async (color) => {
    link.cut();
    await cy.expect("Reconnecting");
    room.run("put", "7", "9", color, "--name", "ana");
    link.isCut = false;
    await cy.expect(`7,9 is ${color}, by ana`);
  };
  room.run("put", "7", "9", "white", "--name", "ana");
  await cy.goto(`${link.url}/#7,9`);
  await cy.giveName("cy");
  await eventually(() => assert.ok(received[0] > 200_000));
  await whileCut("purple");
  await whileCut("green");
  const total = received.reduce((sum, bytes) => sum + bytes);
  assert.ok(received[0] < 400_000 && total < 520_000 && received.at(-1) < 2000, `${received}`);
});

test("a megapixel of noise loads at 50 kB/s, with progress, on one connection", async (t) => {
  const room = await noisyRoom(t);
  const [link, cy] = [await relay(t, room, 50_000), await room.blankPage(PHONE)];
  let connections = 0;
  cy.on("websocket", () => connections++);
  await cy.goto(`${link.url}/#7,9`);
  await cy.giveName("cy");
  await cy.expect("cy · 1 online");
  await cy.expect(/Loading the canvas: [1-7]\d%/);
  for (const color of ["white", "purple"]) room.run("put", "7", "9", color, "--name", "ana");
  await cy.photograph("loading");
  await cy.expect("7,9 is purple, by ana");
  assert.equal(connections, 1);
});

test("two tabs are one player, whichever gives a name", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const first = await room.blankPage(PHONE);
  const [second, asleep] = [await room.blankPage(PHONE, first), await room.blankPage(PHONE, first)];
  // A phone freezes a tab in the background, which so misses the other's storage event.
  await asleep.addInitScript(() =>
    addEventListener("storage", (event) => event.stopImmediatePropagation()),
  );
  for (const tab of [first, second, asleep]) {
    await tab.goto(room.banner.web);
    await tab.expect("What should the others call you?");
  }
  await first.giveName("cy");
  await second.expect("cy · 1 online");
  await asleep.giveName("dee");
  await asleep.expect("You play as cy");
  await first.reload();
  await first.expect("cy · 1 online");
  assert.equal(room.run("admin", "players", "--json").trim().split("\n").length, 1);
});

test("a phone that is offline as a game ends gets the ranking, also by a reload, and the command exits", async (t) => {
  const room = new Room(t);
  room.write("pack", PACKS.choices);
  await room.host("quiz host pack --seats 2");
  const [link, cy] = [await relay(t, room), await room.blankPage(PHONE)];
  await cy.goto(link.url);
  await cy.giveName("cy");
  await cy.expect("Waiting for 1 more");
  const ana = await room.page(DESKTOP, "ana");
  await cy.expect("largest");
  link.cut();
  await cy.expect("These scores may be old");
  await ana.getByText("Jupiter").click();
  await ana.expect("Final ranking");
  link.isCut = false;
  await ana.reload();
  await Promise.all([cy.expect("★ ana ★"), cy.expect("You: 0 · #2"), ana.expect("You: 5 · #1")]);
  assert.deepEqual(await room.stopped, [0, null]);
  assert.ok(await cy.getByText("Final ranking").isVisible());
});

test("a lock ends on time when the calendar is set back, and the queued pixel is placed once", async (t) => {
  const room = new Room(t);
  await room.host("serve --cooldown 2s");
  const cy = await room.blankPage(PHONE);
  const sent = recordSent(cy);
  await cy.goto(room.banner.web);
  await cy.giveName("cy");
  await cy.expect("Ready");
  await cy.keyboard.type("pddp");
  await cy.evaluate(() => (Date.now = () => 0));
  await cy.expect("34,20 is red, by cy");
  assert.deepEqual([...new Set(sent("Place").map(({ x }) => x))], [32, 34]);
});

test("a page that has heard nothing for a while, as after sleep, connects again", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const cy = await room.page(PHONE, "cy");
  await cy.expect("cy · 1 online");
  const again = cy.waitForEvent("websocket");
  await cy.evaluate(() => {
    const now = Date.now;
    Date.now = () => now() + 600_000;
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await again;
  room.run("put", "1", "1", "red");
  await Promise.all([cy.expect("cy · 1 online"), expectColor(cy, 1, 1, RED)]);
});

test("a page that is refused at a limit shows the advice, and gets in when there is room", async (t) => {
  const room = new Room(t);
  await room.host("serve --players-per-address 1");
  const wall = await room.page(DESKTOP);
  await wall.locator(`#qr[src$="&at=${encodeURIComponent(room.banner.web)}"]`).waitFor();
  // The page's next WebSocket is held back until logins have taken all of its address's room.
  await wall.evaluate(() => {
    const Real = WebSocket;
    globalThis.restore = () => (globalThis.WebSocket = Real);
    globalThis.WebSocket = class extends Real {
      constructor(address) {
        super(`${address}/nowhere`);
      }
    };
  });
  await room.stop();
  await room.host("serve --players-per-address 1");
  const logins = [];
  while (logins.length < 8) {
    const login = connect(room.banner.ssh_port, "127.0.0.1").on("error", () => {});
    login.write("SSH-2.0-test\r\n");
    const [greeting] = await once(login, "data");
    if (!greeting.includes("limit")) logins.push(login);
  }
  await wall.expect("termplace admin players-per-address N");
  await room.terminal(room.ssh("ana")).expect("127.0.0.1 has its limit of 8");
  for (const login of logins) login.destroy();
  await wall.evaluate(() => globalThis.restore());
  await wall.expect("0 online");
});

test("the page's files are under 150 KB as sent, and a second visit fetches none of them", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const page = await room.blankPage({ ...PHONE, locale: "de" });
  const visit = async () => {
    await page.goto(room.banner.web);
    await page.locator("#name").waitFor();
    return page.evaluate(() =>
      performance.getEntries().flatMap(({ transferSize }) => transferSize || []),
    );
  };
  const bytes = (await visit()).reduce((sum, size) => sum + size);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes > 50_000 && bytes < 150_000, `${bytes} bytes`);
  // Safari takes no style sheet that has a second type.
  const sheet = await fetch(await page.evaluate(() => document.styleSheets[0].href));
  assert.equal(sheet.headers.get("content-type"), "text/css; charset=utf-8");
  await page.goto("about:blank");
  assert.equal((await visit()).length, 1);
});
