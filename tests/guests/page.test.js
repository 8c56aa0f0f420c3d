import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { resolve } from "node:path";
import test from "node:test";
import { DESKTOP, eventually, expectColor, PHONE, Room, spot } from "./room.js";

const IMAGE = resolve(import.meta.dirname, "../../docs/screenshot.png");
const MARKUP = "<img src=x onerror=a()>";

/** The pixel that is at a place on the screen. */
async function pixelAt(page, position) {
  await page.keyboard.press("Escape");
  await page.expect("Tap a pixel");
  await page.click("#view", { position });
  await page.expect(/^\d+,\d+ is/);
  return (await page.textContent("#story")).split(" ")[0];
}

test("keys place as in the terminal, names stay text, and the page outlasts a crash", async (t) => {
  const room = new Room(t);
  await room.host("serve --cooldown 1h --title Mural");
  const [ana, wall] = [await room.page(DESKTOP, MARKUP), await room.page(DESKTOP)];
  await ana.expect("Pick a pixel");
  for (const key of ["ArrowRight", "d", "Enter"]) await ana.keyboard.press(key);
  await ana.keyboard.press("Escape");
  await ana.keyboard.down("Enter");
  await ana.keyboard.down("Enter");
  await ana.expect("Enter again to place orange");
  await ana.keyboard.up("Enter");
  await ana.keyboard.press("Enter");
  await Promise.all([
    ana.expect(`32,20 is orange, by ${MARKUP}`),
    wall.expect(MARKUP),
    expectColor(wall, 32, 20, [0xe5, 0x95, 0]),
  ]);
  await ana.click("#undo");
  await ana.expect("32,20 is white");
  await ana.click("#place");
  await ana.expect("Locked");

  await room.stop();
  await ana.expect("Reconnecting");
  await room.host("serve --cooldown 1h --title Mural");
  room.run("admin", "fill", "2,2,12x8", "blue");
  room.run("admin", "protect", "2,2,12x8");
  room.run("admin", "say", MARKUP);
  room.run("admin", "template", IMAGE, "--at", "36,4", "--fit", "24x24");
  await Promise.all([
    ana.expect("Locked"),
    expectColor(ana, 5, 5, [0, 0x83, 0xc7]),
    expectColor(wall, 5, 5, [0, 0x83, 0xc7]),
  ]);
  await ana.click("#next");
  await Promise.all([ana.expect("is white"), wall.expect("ssh -p")]);
  await Promise.all([ana.photograph("desktop"), wall.photograph("wall")]);
  assert.equal(await ana.locator("img").count(), 1);
  room.run("admin", "finish-in", "0");
  await ana.expect("Final standings");
});

test("a phone waits at closed doors, and then pinches, drags and scrolls", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  room.run("admin", "doors", "closed");
  const cy = await room.page(PHONE, "cy");
  await cy.expect("ask the host to admit");
  await cy.photograph("phone-doors");
  room.run("admin", "admit", await cy.textContent("#code"));
  await cy.expect("cy · 1 online");

  const position = await spot(cy, 12, 20);
  assert.equal(await pixelAt(cy, position), "12,20");
  const [device, box] = [
    await cy.context().newCDPSession(cy),
    await cy.locator("#view").boundingBox(),
  ];
  const touch = async (...moves) => {
    const fingers = (offsets) =>
      offsets.map((offset, id) => ({ id, x: box.width / 2 + offset, y: box.y + box.height / 2 }));
    for (const [index, offsets] of moves.entries())
      await device.send("Input.dispatchTouchEvent", {
        type: index ? "touchMove" : "touchStart",
        touchPoints: fingers(offsets),
      });
    await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  const column = async () => parseInt(await pixelAt(cy, position));
  await touch([-30, 30], [-60, 60], [-120, 120]);
  assert.equal(await column(), 27);
  await touch([0], [-50], [-117]);
  assert.equal(await column(), 32);
  await cy.photograph("phone");
  await cy.mouse.move(box.width / 2, box.y + 50);
  await cy.mouse.wheel(0, 600);
  await eventually(async () => assert.ok((await column()) < 30));
});

test("a phone is told why a long command of the host holds its pixels", async (t) => {
  const room = new Room(t);
  await room.host("serve --size 4096x4096");
  const cy = await room.page(PHONE, "cy");
  await cy.expect("cy · 1 online");
  const fill = room.start("admin", "fill", "0,0,4096x4096", "red");
  await cy.expect("The host is filling an area");
  await cy.photograph("phone-long-command");
  fill.kill("SIGINT");
  await cy.locator("#state").waitFor({ state: "hidden" });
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
  await Promise.all([cy.expect("cy · 1 online"), expectColor(cy, 1, 1, [0xe5, 0, 0])]);
});

test("a page that is refused at a limit shows the advice, and gets in when there is room", async (t) => {
  const room = new Room(t);
  await room.host("serve --players-per-address 1");
  const wall = await room.page(DESKTOP);
  await wall.locator(`#qr[src="qr.svg?${encodeURIComponent(room.banner.web)}"]`).waitFor();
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
