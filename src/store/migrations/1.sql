-- docs/storage.md explains each table.

CREATE TABLE canvas (
    id          BLOB    NOT NULL,
    title       TEXT    NOT NULL,
    cooldown_ms INTEGER NOT NULL,
    bank        INTEGER NOT NULL,
    checkpoint  INTEGER NOT NULL
) STRICT;

CREATE TABLE conditions (
    paused       INTEGER NOT NULL,
    finish_ms    INTEGER,
    finished     INTEGER NOT NULL,
    doors_closed INTEGER NOT NULL,
    banner       TEXT    NOT NULL,
    protected    TEXT    NOT NULL
) STRICT;

INSERT INTO conditions VALUES (0, NULL, 0, 0, '', '');

CREATE TABLE template (
    area  TEXT NOT NULL,
    cells BLOB NOT NULL
) STRICT;

CREATE TABLE flags (
    name  TEXT PRIMARY KEY,
    value TEXT
) STRICT;

CREATE TABLE sizes (
    since_ms INTEGER NOT NULL,
    width    INTEGER NOT NULL,
    height   INTEGER NOT NULL
) STRICT;

CREATE TABLE palette (
    color INTEGER PRIMARY KEY,
    rgb   TEXT NOT NULL,
    name  TEXT NOT NULL
) STRICT;

CREATE TABLE players (
    id           INTEGER PRIMARY KEY,
    name         TEXT    NOT NULL,
    token_hash   BLOB    NOT NULL,
    address      TEXT,
    joined_ms    INTEGER NOT NULL,
    banked       INTEGER NOT NULL,
    next_turn_ms INTEGER NOT NULL,
    receipts     BLOB    NOT NULL,
    placed       INTEGER NOT NULL,
    seen_ms      INTEGER NOT NULL,
    seen_from    TEXT,
    ban          TEXT,
    bonus        INTEGER NOT NULL
) STRICT;

CREATE TABLE placements (
    id       INTEGER PRIMARY KEY,
    at_ms    INTEGER NOT NULL,
    author   INTEGER NOT NULL,
    x        INTEGER NOT NULL,
    y        INTEGER NOT NULL,
    color    INTEGER NOT NULL,
    below    INTEGER NOT NULL,
    restores INTEGER
) STRICT;

CREATE TABLE orders (
    id          INTEGER PRIMARY KEY,
    at_ms       INTEGER NOT NULL,
    report      TEXT    NOT NULL,
    position    INTEGER NOT NULL,
    rolled_back INTEGER,
    restored    TEXT,
    when_ms     INTEGER
) STRICT;

CREATE TABLE tiles (
    id    INTEGER PRIMARY KEY,
    crc   INTEGER NOT NULL,
    cells BLOB    NOT NULL
) STRICT;
