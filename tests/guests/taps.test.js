// Held and double taps, as raw touches at a fixed spot.

import assert from "node:assert/strict";
import test from "node:test";
import { eventually, PACKS, PHONE, recordSent, Room, spot } from "./room.js";

const NARROW = { ...PHONE, viewport: { width: 320, height: 568 } };

async function phone(room, name) {
  const page = await room.blankPage(NARROW);
  const [sent, device] = [recordSent(page), await page.context().newCDPSession(page)];
  await page.goto(room.banner.web);
  await page.giveName(name);
  await page.expect(`${name} · `);
  const finger = {
    /** `across` and `down` say where in the element, from 0 to 1. */
    async aim(selector, across = 0.5, down = 0.5) {
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      this.point = { x: x + across * width, y: y + down * height };
    },
    down() {
      return device.send("Input.dispatchTouchEvent", {
        type: "touchStart",
        touchPoints: [this.point],
      });
    },
    up: () => device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] }),
    async tap() {
      await this.down();
      await this.up();
    },
  };
  return { page, sent, finger };
}

for (const way of ["held", "tapped twice"]) {
  test(`BUZZ that is ${way} sends no choice`, async (t) => {
    const room = new Room(t);
    await room.host("serve --cooldown 1h");
    const { page, sent, finger } = await phone(room, "cy");
    room.run("admin", "quiz", room.write("pack", PACKS.choices));
    await page.locator("#buzzer:enabled").waitFor();
    await finger.aim("#buzzer", 0.5, 0.1);
    await (way === "held" ? finger.down() : finger.tap());
    await page.expect("You were first");
    await (way === "held" ? finger.up() : finger.tap());
    await page.getByText("Jupiter").tap();
    await page.expect("★ 1 bonus");
    assert.deepEqual(
      [sent("Buzz").length, sent("Guess").map(([, text]) => text)],
      [1, ["Jupiter"]],
    );
  });
}

test("Place that is tapped twice at its left edge places one pixel, which stays", async (t) => {
  const room = new Room(t);
  await room.host("serve --cooldown 1h --bank 2");
  const { page, sent, finger } = await phone(room, "cy");
  await page.tap("#view", { position: await spot(page, 32, 20) });
  await page.expect("Place red");
  await finger.aim("#place", 0.03);
  await finger.tap();
  await page.locator("#undo:enabled").waitFor();
  await finger.tap();
  await page.expect("32,20 is red, by cy");
  assert.deepEqual([sent("Place").length, sent("Undo").length], [1, 0]);
});

test("a finger that is down on Cancel does not undo the pixel that is placed meanwhile", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const { page, sent, finger } = await phone(room, "cy");
  room.run("admin", "pause");
  await page.expect("Paused");
  await page.keyboard.press("p");
  await page.expect("Cancel");
  // A mouse, since a touch that lasts this long is no click at all.
  await finger.aim("#undo");
  await page.mouse.move(finger.point.x, finger.point.y);
  await page.mouse.down();
  room.run("admin", "resume");
  await page.locator("#undo:enabled", { hasText: "Undo" }).waitFor();
  await page.mouse.up();
  await page.expect("32,20 is red, by cy");
  assert.deepEqual(sent("Undo"), []);
});

test("a quiz waits for a finger to lift, drawing goes on in it, and sitting out outlasts a reload", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const { page, finger } = await phone(room, "cy");
  await finger.aim("#view", 0.5, 0.3);
  await finger.down();
  room.run("admin", "quiz");
  await page.locator("#sit-out").waitFor();
  assert.equal(await page.isVisible("#quiz"), false);
  await finger.up();
  await page.locator("#quiz").waitFor();
  await page.expect(/^Place red$/);
  await page.tap("#place");
  await page.expect("is red, by cy");
  await eventually(async () => {
    await page.tap("#sit-out");
    await page.locator("#quiz").waitFor({ state: "hidden", timeout: 1000 });
  });
  await page.reload();
  await page.expect(/^Quiz$/);
  assert.equal(await page.isVisible("#quiz"), false);
});

test("the second tap of a double tap does not fall through a dialog to the canvas", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const { page, finger } = await phone(room, "cy");
  await page.tap("#show-menu");
  await finger.aim("#menu [data-closes]:last-child");
  // Both taps are sent at once, so that a slow machine cannot make them two single ones.
  await Promise.all([finger.down(), finger.up(), finger.down(), finger.up()]);
  await page.locator("#menu").waitFor({ state: "hidden" });
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.equal(await page.isVisible("#sheet"), false);
});
