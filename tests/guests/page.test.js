import assert from "node:assert/strict";
import { resolve } from "node:path";
import test from "node:test";
import {
  BLUE,
  DESKTOP,
  eventually,
  expectColor,
  ORANGE,
  PHONE,
  Room,
  spot,
  touch,
  WHITE,
} from "./room.js";

const IMAGE = resolve(import.meta.dirname, "../../docs/pictures/terminal.png");
const MARKUP = "<img src=x onerror=a()>";

/** The opaque colours that are drawn, sorted. */
function flatColors(view) {
  const { data } = view.getContext("2d").getImageData(0, 0, view.width, view.height);
  const colors = new Set();
  for (let at = 0; at < data.length; at += 4)
    if (data[at + 3] === 255) colors.add(data.slice(at, at + 3).join());
  return [...colors].sort();
}

/** The pixel that is at a place on the screen. */
async function pixelAt(page, position) {
  await page.keyboard.press("Escape");
  await page.expect("Pick a pixel");
  await page.click("#view", { position });
  await page.expect(/^\d+,\d+ is/);
  return (await page.textContent("#story-text")).split(" ")[0];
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
    expectColor(wall, 32, 20, ORANGE),
  ]);
  await ana.click("#undo");
  await ana.expect("Undone: 32,20 is white again, and you have your turn back");
  await ana.click("#place");
  await ana.locator("#undo:enabled", { hasText: "Undo" }).waitFor();
  await ana.keyboard.press("Control+z");
  await ana.locator("#place", { hasText: "Ready" }).waitFor();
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
    ana.expect(/^59:\d\d$/),
    expectColor(ana, 5, 5, BLUE),
    expectColor(wall, 5, 5, BLUE),
  ]);
  await ana.click("#next");
  await Promise.all([ana.expect("is white"), wall.expect("ssh -p")]);
  assert.equal(await ana.locator("img:not(#qr, #link-qr)").count(), 0);
  room.run("admin", "finish-in", "0");
  await ana.expect("Final standings");
  await ana.getByRole("button", { name: "All pixels" }).click();
  // Neither the template, the fence nor the cursor is left on the picture.
  await eventually(async () =>
    assert.deepEqual(
      await ana.locator("#view").evaluate(flatColors),
      [BLUE, ORANGE, WHITE].map(String).sort(),
    ),
  );
});

test("a phone waits at closed doors, and then pinches, drags and scrolls", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  room.run("admin", "doors", "closed");
  const cy = await room.page(PHONE, "cy");
  await cy.expect("ask the host to admit");
  room.run("admin", "admit", await cy.textContent("#code"));
  await cy.expect("cy · 1 online");

  const position = await spot(cy, 12, 20);
  assert.equal(await pixelAt(cy, position), "12,20");
  const box = await cy.locator("#view").boundingBox();
  const across = (...moves) =>
    touch(
      cy,
      ...moves.map((offsets) =>
        offsets.map((offset) => ({ x: box.width / 2 + offset, y: box.height / 2 })),
      ),
    );
  const column = async () => parseInt(await pixelAt(cy, position));
  await across([-30, 30], [-60, 60], [-120, 120]);
  assert.equal(await column(), 27);
  await across([0], [-50], [-117]);
  assert.equal(await column(), 32);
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
  fill.kill("SIGINT");
  await cy.locator("#trouble").waitFor({ state: "hidden" });
});

test("the address opens at a spot, and a reload keeps the view, the colour and a put-away banner", async (t) => {
  const room = new Room(t);
  await room.host("serve --size 500x500");
  room.run("put", "400", "30", "blue", "--name", "ana");
  room.run("admin", "say", "Welcome");
  const cy = await room.blankPage(PHONE);
  await cy.goto(`${room.banner.web}/#400,30`);
  await cy.giveName("cy");
  await cy.expect("400,30 is blue, by ana");
  await cy.tap("#pick");
  await cy.keyboard.press("+");
  await cy.waitForURL(/#400,30,48$/);
  await cy.tap("#share");
  assert.equal(
    await cy.inputValue("#spot"),
    `${cy.url().split("#")[0]}?invite=${new URL(room.banner.invitation).searchParams.get("invite")}#400,30`,
  );
  await cy.keyboard.press("Escape");
  await cy.tapUntilHidden("#close-banner");
  await cy.reload();
  await Promise.all([cy.expect(/Ready · blue/), cy.expect("400,30 is blue")]);
  assert.equal(await cy.isVisible("#banner"), false);
  room.run("put", "7", "9", "red", "--name", "ben");
  await cy.tap("#show-people");
  await cy.expect("Latest pixels");
  await cy.goBack();
  await cy.locator("#people").waitFor({ state: "hidden" });
  await eventually(async () => {
    await cy.tap("#show-people");
    await cy.locator("#people").waitFor({ timeout: 1000 });
  });
  await cy.getByRole("button", { name: /ben 7,9/ }).tap();
  await Promise.all([cy.expect("7,9 is red, by ben"), cy.waitForURL(/#7,9,48$/)]);
});

test("a right-to-left name leaves the header in order", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const page = await room.page(PHONE, "محمد");
  await page.expect("1 online");
  const [name, count] = await page
    .locator("#presence > * > bdi")
    .evaluateAll((parts) => parts.map((it) => it.getBoundingClientRect().x));
  assert.ok(name < count);
});

test("an old browser is told so", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const page = await room.blankPage(PHONE);
  await page.addInitScript(() => delete globalThis.DecompressionStream);
  await page.goto(room.banner.web);
  await page.expect("This browser is too old");
  assert.equal(await page.isVisible("#place"), false);
});

test("letter keys work by their place on a Russian keyboard", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const ana = await room.page(DESKTOP, "ana");
  await Promise.all([ana.expect("Pick a pixel"), ana.expect("Ready")]);
  await ana.locator("#view").dispatchEvent("keydown", { key: "в", code: "KeyD" });
  for (const key of ["Enter", "Enter"]) await ana.keyboard.press(key);
  await eventually(() => assert.match(room.run("get", "33", "20"), /ana/));
});

test("the page follows the browser's language, also in a refusal, and keeps the one that is chosen", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const page = await room.page({ ...PHONE, locale: "de-CH" }, "x".repeat(30));
  await page.expect("Dieser Name ist zu lang");
  await page.selectOption("#greeting select", "pt");
  await page.expect("Esse nome é longo demais");
  await page.giveName("cy");
  await page.reload();
  await page.expect("Pronto · vermelho");
});

test("the canvas has three quarters of a phone, and all colours are in sight on the smallest and with large text", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const page = await room.page(PHONE, "cy");
  await page.expect("Ready");
  for (const [width, height] of [
    [320, 568],
    [390, 720],
    [844, 390],
  ]) {
    await page.setViewportSize({ width, height });
    const box = await page.locator("#view").boundingBox();
    assert.ok(box.width * box.height >= 0.75 * width * height, `${width}x${height}`);
  }
  await page.keyboard.press("d");
  const areAllInSight = (parts) =>
    parts.every((it) => {
      const { x, y, width, height } = it.getBoundingClientRect();
      return it.contains(document.elementFromPoint(x + width / 2, y + height - 6));
    });
  for (const [width, height, fontSize] of [
    [568, 270, "16px"],
    [390, 720, "32px"],
  ]) {
    await page.setViewportSize({ width, height });
    await page.locator("html").evaluate((it, size) => (it.style.fontSize = size), fontSize);
    const parts = page.locator("#palette button, #let-go, #place, #brush, #show-menu");
    await eventually(async () => assert.ok(await parts.evaluateAll(areAllInSight)));
    await page.photograph(`sheet-${width}x${height}-${fontSize}`);
  }
});

test("a player outside the leaders sees their place, and the title counts down to a vibration", async (t) => {
  const room = new Room(t);
  await room.host("serve --cooldown 3s --bank 2 --title Mural");
  for (let index = 0; index < 14; index++)
    for (const y of ["0", "1"]) room.run("put", `${index}`, y, "blue", "--name", `p${index}`);
  const cy = await room.page(PHONE, "cy");
  await cy.expect("Ready 2/2");
  await cy.evaluate(() => {
    navigator.vibrate = () => (globalThis.vibrations = (globalThis.vibrations ?? 0) + 1);
    document.getElementById("vibration").checked = true;
  });
  await cy.keyboard.press("p");
  await Promise.all([cy.expect("#15"), cy.expect("1 px")]);
  await cy.keyboard.type("dpdp");
  await cy.waitForFunction(() => /^0:0[123] · Mural$/.test(document.title));
  await cy.waitForFunction(() => document.title === "● Ready · Mural");
  assert.equal(await cy.evaluate(() => globalThis.vibrations), 1);
});

test("a flick glides on, going to a place flies there, and then nothing is drawn", async (t) => {
  const room = new Room(t);
  await room.host("serve --size 500x500");
  const cy = await room.blankPage({ ...PHONE, reducedMotion: "no-preference" });
  await cy.addInitScript(() => {
    const { drawImage } = CanvasRenderingContext2D.prototype;
    globalThis.lefts = [];
    CanvasRenderingContext2D.prototype.drawImage = function (image, left, ...rest) {
      globalThis.lefts.push(left);
      drawImage.call(this, image, left, ...rest);
    };
  });
  await cy.goto(`${room.banner.web}/#@250,250,20`);
  await cy.giveName("cy");
  await cy.expect("Ready");
  /** Where the canvas's left edge has been drawn, once a whole second has had no frame. */
  const framesUntilIdle = () =>
    cy.evaluate(async () => {
      for (let count = -1; count !== globalThis.lefts.length;) {
        count = globalThis.lefts.length;
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
      return globalThis.lefts.splice(0);
    });
  const start = (await framesUntilIdle()).at(-1);
  const device = await cy.context().newCDPSession(cy);
  const now = Date.now() / 1000;
  for (const [index, type] of [
    "touchStart",
    "touchMove",
    "touchMove",
    "touchMove",
    "touchEnd",
  ].entries()) {
    const touchPoints = type === "touchEnd" ? [] : [{ x: 100 + 30 * index, y: 300 }];
    await device.send("Input.dispatchTouchEvent", {
      type,
      touchPoints,
      timestamp: now + 0.02 * index,
    });
  }
  assert.ok((await framesUntilIdle()).at(-1) > start + 200);
  await cy.keyboard.type("g10,10\n");
  assert.ok(new Set(await framesUntilIdle()).size > 2);
  await cy.expect("10,10 is white");
});
