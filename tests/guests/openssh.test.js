import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import test from "node:test";
import { eventually, Room } from "./room.js";

test("any key or none gets in with no prompt, and the host's key outlasts a restart", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  for (const key of ["ed25519", "ecdsa", "rsa", undefined])
    await room.terminal(room.ssh(`with-${key}`, key)).expect("ready");
  await room.stop();
  await room.host("serve");
  await room.terminal(room.ssh("other", "ecdsa")).expect("with-ecdsa · 1 online");
  await room.terminal(room.ssh("with-rsa", "rsa")).expect("Is that you?");
});

test("500 variables do not hang a login, and any password gets in", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const variables = Array.from({ length: 500 }, (_, number) => `V${number}=x`).join(" ");
  await room.terminal(room.ssh("ana", undefined, "-o", `SetEnv=${variables}`)).expect("ready");
  const again = room.terminal(
    room.ssh("ana", undefined, "-o", "PreferredAuthentications=password"),
  );
  await again.expect("password:");
  again.send("anything\r");
  await again.expect("ana-2 · 2 online");
});

test("the mouse and resizing work", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const ana = room.terminal(room.ssh("ana"));
  await ana.expect("ready");
  ana.resize(150, 50);
  await eventually(() => assert.ok(ana.screen().split("\n")[0].length > 140));
  ana.send("\x1b[<0;12;5M\x1b[<0;12;5m\r\r");
  await ana.expect("Placed red at 0,0");
});

test("it offers the game alone", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  const attempt = (flags, ...command) => {
    const [program, ...words] = room.ssh("ana", undefined, ...flags);
    const { status, stdout, stderr } = spawnSync(program, [...words, ...command], {
      ...room.options,
      timeout: 30_000,
    });
    assert.equal(stdout, "");
    return [status, stderr.trim()];
  };
  const hint = [2, "termplace is a game for a terminal: connect with ssh -t, and no command."];
  assert.deepEqual(
    [attempt([]), attempt([], "true"), attempt(["-tt"], "true")],
    [hint, hint, hint],
  );
  assert.match(attempt(["-s"], "sftp")[1], /subsystem request failed/);
  assert.match(attempt(["-W", room.banner.address])[1], /forwarding failed/);
  assert.match(
    attempt([
      "-N",
      "-o",
      "ExitOnForwardFailure=yes",
      "-R",
      `127.0.0.1:0:${room.banner.address}`,
    ])[1],
    /forwarding failed/,
  );
});

test("the view and the colour are remembered, over ssh and in the terminal", async (t) => {
  const room = new Room(t);
  await room.host("serve");
  for (const open of [
    () => room.terminal(room.ssh("ana", "ed25519")),
    () => room.join("--name ben"),
  ]) {
    const first = open();
    await first.expect("ready");
    first.send("g3,4\r+\x1b[Cq");
    await first.expect("exit 0");
    const second = open();
    for (const text of ["3,4 is white", "zoom 2x", "orange"]) await second.expect(text);
  }
});
