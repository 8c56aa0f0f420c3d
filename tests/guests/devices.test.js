// One person on several devices, coming back, and strangers: on the page and with OpenSSH.

import assert from "node:assert/strict";
import test from "node:test";
import { DESKTOP, eventually, PHONE, Room } from "./room.js";

const players = (room) => room.run("admin", "players", "--json").trim().split("\n").map(JSON.parse);

async function openFromMenu(page, entry, dialog) {
  await eventually(async () => {
    if (!(await page.isVisible("#menu"))) await page.tap("#show-menu", { timeout: 500 });
    await page.tap(entry, { timeout: 500 });
    await page.locator(dialog).waitFor({ timeout: 500 });
  });
}

/** A control that has only just come up takes no tap. */
function tapUntil(page, selector, text) {
  return eventually(async () => {
    await page.tap(selector, { timeout: 500 }).catch(() => {});
    await page.getByText(text).filter({ visible: true }).first().waitFor({ timeout: 700 });
  });
}

test("guests on new browsers are asked, and one command gives them their players back", async (t) => {
  const room = new Room(t);
  await room.host("serve art --cooldown 0");
  for (const name of ["ana", "ben", "cy"]) room.run("put", "0", "0", "red", "--name", name);
  room.run("admin", "team", "add", "north");
  room.run("admin", "team", "assign", "ana", "north");
  const [ana, ben, other] = await Promise.all(
    ["ana", "ben", "cy"].map((it) => room.page(PHONE, it)),
  );
  await ana.expect("Is that you?");
  await ana.photograph("returning-asked");
  for (const page of [ana, ben]) await tapUntil(page, "#claim", "confirm that you are");
  await ana.photograph("returning-claimed");
  for (const [page, name] of [
    [ben, "benny"],
    [other, "cyrus"],
  ]) {
    await tapUntil(page, "#other-name", "What should the others call you?");
    await page.giveName(name);
    await page.expect(new RegExp(`^${name} ·`));
  }
  assert.match(room.run("admin", "confirm"), /confirmed 2 players/);
  await ana.expect("ana (north)");
  await ben.expect(/^ben ·/);
  await ana.reload();
  await ana.expect("ana (north)");
  assert.deepEqual(
    players(room).map((it) => it.name),
    ["ana", "ben", "cy", "cyrus"],
  );
});

test("a phone links another and makes a bot's token, and each can be revoked", async (t) => {
  const room = new Room(t);
  await room.host("serve --memory --cooldown 1h");
  const ana = await room.page(PHONE, "👨‍👩‍👧 fam");
  await ana.expect("👨‍👩‍👧 fam ·");
  await openFromMenu(ana, "#menu-token", "#token-dialog");
  await eventually(async () => assert.equal((await ana.inputValue("#token")).length, 64));
  const headers = { Authorization: `Bearer ${await ana.inputValue("#token")}` };
  const ask = () => fetch(new URL("api/me", room.banner.web), { headers });
  assert.equal((await ask()).status, 200);
  await ana.keyboard.press("Escape");

  await openFromMenu(ana, "#menu-you", "#you");
  await ana.fill("#own-name", "ana");
  await ana.keyboard.press("Enter");
  await ana.expect("You are now called ana");
  await tapUntil(ana, "#link-device", /^\w{4}-\w{4}$/);
  await eventually(async () =>
    assert.ok(await ana.locator("#link-qr").evaluate((it) => it.naturalWidth)),
  );
  await ana.photograph("link-code");
  const other = await room.blankPage(PHONE);
  await other.goto(new URL(`#link=${await ana.textContent("#shown-code")}`, room.banner.web).href);
  await other.tapUntilHidden("#link-form [data-tone]");
  await other.expect(/^ana ·/);
  await ana.expect("Browser 3");
  await ana.locator("#code-dialog").waitFor({ state: "hidden" });
  await ana.photograph("devices");

  for (const title of ["Bot 2", "Browser 3"])
    await ana.tapUntilHidden(`#devices li:has-text("${title}") button`);
  assert.equal((await (await ask()).json()).error, "revoked");
  await other.expect("Its player has revoked this device");
  await tapUntil(other, "#play", "What should the others call you?");
});

test("a private canvas shows a page and an ssh guest nothing without the invitation", async (t) => {
  const room = new Room(t);
  await room.host("serve --memory --private --title Secret");
  const page = await room.page(DESKTOP);
  await page.expect("This canvas is private");
  assert.ok(!(await page.content()).includes("Secret"));
  const stranger = room.terminal(room.ssh("eve"));
  await stranger.expect("exit 3");
  assert.ok(stranger.screen().includes("private") && !stranger.screen().includes("Secret"));

  const key = new URL(room.banner.invitation).searchParams.get("invite");
  const guest = room.terminal(room.ssh(`ben+${key}`, "ed25519"));
  await guest.expect(" ben · ");
  await page.goto(room.banner.invitation);
  await page.giveName("ana");
  await page.expect(/^ana ·/);
  room.run("admin", "invitation", "--replace");
  await page.evaluate(() => localStorage.removeItem("termplace invitation"));
  await page.goto(room.banner.web);
  await page.expect("Secret");
  await room.terminal(room.ssh("ben", "ed25519")).expect(" ben · ");
});

test("two ssh guests with one name and no key are never one player unasked", async (t) => {
  const room = new Room(t);
  await room.host("serve --memory");
  const first = room.terminal(room.ssh("student"));
  await first.expect(" student · 1 online");
  await room.terminal(room.ssh("student")).expect(" student-2 · ");
  room.run("admin", "moderator", "student");
  await first.expect("this device only plays");
  first.send("q");
  await eventually(() => assert.ok(!players(room)[0].online));
  const third = room.terminal(room.ssh("student"));
  await third.expect("Is that you?");
  third.send("y");
  await third.expect("confirm that you are student");
  assert.throws(() => room.run("admin", "confirm"), /that is a moderator/);
  const { code } = JSON.parse(room.run("admin", "link", "student", "--json"));
  const linked = room.terminal(room.ssh(code));
  await linked.expect(" student · ");
  linked.send("x");
  await linked.expect("This device only plays");
});

test("a link code moves an ssh key to another player, and ends its session as the first", async (t) => {
  const room = new Room(t);
  await room.host("serve --memory");
  room.run("put", "0", "0", "red", "--name", "ana");
  const first = room.terminal(room.ssh("oops", "ed25519"));
  await first.expect(" oops · ");
  const { code } = JSON.parse(room.run("link", "--name", "ana", "--json"));
  await room.terminal(room.ssh(code, "ed25519")).expect(" ana · ");
  await first.expect("has revoked this device");
});
