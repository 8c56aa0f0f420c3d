-- docs/reference/storage.md explains each column. format_3.rs goes on from here.

ALTER TABLE placements ADD COLUMN checksum INTEGER;
UPDATE placements SET checksum = placement_checksum(id, at_ms, author, x, y, color, below, restores);

CREATE TABLE checksums (
    name TEXT PRIMARY KEY,
    sum  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A canvas gets its one row when it is next served.
CREATE TABLE server_key (
    certificate BLOB NOT NULL,
    private_key BLOB NOT NULL,
    invite_key  BLOB NOT NULL
) STRICT;

CREATE TABLE devices (
    id         INTEGER PRIMARY KEY,
    player     INTEGER NOT NULL,
    token_hash BLOB    NOT NULL,
    kind       TEXT    NOT NULL,
    is_trusted INTEGER NOT NULL,
    seen_ms    INTEGER NOT NULL,
    revoked_by TEXT,
    giver      INTEGER
) STRICT;

INSERT INTO devices SELECT id, id, token_hash, 'unknown', 1, seen_ms, NULL, NULL FROM players;
ALTER TABLE players DROP COLUMN token_hash;

ALTER TABLE flags  ADD COLUMN after_command INTEGER;
ALTER TABLE rounds ADD COLUMN result        INTEGER;

-- One command can now merge several players.
ALTER TABLE merges RENAME TO old_merges;

CREATE TABLE merges (
    at_ms       INTEGER NOT NULL,
    from_player INTEGER NOT NULL,
    into_player INTEGER NOT NULL,
    undone_ms   INTEGER
) STRICT;

INSERT INTO merges SELECT *, NULL FROM old_merges;
DROP TABLE old_merges;

-- A canvas that has finished gets its result when it is next served.
ALTER TABLE conditions ADD COLUMN result INTEGER;
UPDATE conditions SET result = (SELECT max(id) FROM orders) WHERE finished;
ALTER TABLE conditions DROP COLUMN finished;
ALTER TABLE conditions ADD COLUMN held_ms INTEGER;

ALTER TABLE players ADD COLUMN ban_since     INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN placed_before INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN quiz_before   INTEGER NOT NULL DEFAULT 0;

-- Format 2 has added these counts to those of the player that each is merged into.
UPDATE players SET placed = 0, quiz_score = 0 WHERE merged_into IS NOT NULL;
UPDATE players SET (placed_before, quiz_before) = (
    SELECT coalesce(sum(placed), 0), coalesce(sum(quiz_score), 0) FROM round_players WHERE player = id
);

-- Format 2's checkpoint credits players with pixels that a restore has brought back from an earlier round.
UPDATE canvas SET checkpoint = 0 WHERE EXISTS (
    SELECT 1 FROM orders, (SELECT max(ended_ms) ended_ms FROM rounds)
    WHERE restored IS NOT NULL AND at_ms > ended_ms AND when_ms < ended_ms AND undo = 'repaint'
);

CREATE TABLE results (
    id       INTEGER PRIMARY KEY,
    at_ms    INTEGER NOT NULL,
    position INTEGER NOT NULL,
    roster   BLOB    NOT NULL,
    scoring  TEXT
) STRICT;

CREATE TABLE result_players (
    result     INTEGER NOT NULL,
    player     INTEGER NOT NULL,
    standing   INTEGER NOT NULL,
    placed     INTEGER NOT NULL,
    quiz_score INTEGER NOT NULL,
    PRIMARY KEY (result, player)
) STRICT, WITHOUT ROWID;

CREATE TABLE result_teams (
    result           INTEGER NOT NULL,
    number           INTEGER NOT NULL,
    name             TEXT    NOT NULL,
    template_percent INTEGER,
    template         TEXT,
    progress         TEXT,
    PRIMARY KEY (result, number)
) STRICT, WITHOUT ROWID;

UPDATE rounds SET result = orders.id FROM orders WHERE at_ms = ended_ms;

INSERT INTO result_players
SELECT result, player, standing, placed, quiz_score FROM round_players JOIN rounds ON number = round
WHERE standing != 0 OR placed != 0 OR quiz_score != 0;

INSERT INTO result_teams
SELECT result, row_number() OVER (PARTITION BY round ORDER BY id) - 1, name, template_percent, NULL, NULL
FROM round_teams JOIN rounds ON number = round;

ALTER TABLE orders RENAME TO old_orders;

CREATE TABLE orders (
    id        INTEGER PRIMARY KEY,
    at_ms     INTEGER NOT NULL,
    report    TEXT    NOT NULL,
    position  INTEGER NOT NULL,
    moderator INTEGER,
    repaint   TEXT,
    effect    TEXT    NOT NULL,
    undone_by INTEGER,
    spelling  TEXT    NOT NULL
) STRICT;

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE quizzes (
    id            INTEGER PRIMARY KEY,
    round         INTEGER NOT NULL,
    config        TEXT    NOT NULL,
    is_called_off INTEGER NOT NULL
) STRICT;

CREATE TABLE quiz_progress (
    quiz      INTEGER PRIMARY KEY,
    closed    INTEGER NOT NULL,
    is_asking INTEGER NOT NULL,
    is_paused INTEGER NOT NULL,
    is_over   INTEGER NOT NULL
) STRICT;

CREATE TABLE quiz_answers (
    quiz        INTEGER NOT NULL,
    question    INTEGER NOT NULL,
    player      INTEGER NOT NULL,
    answer      TEXT    NOT NULL,
    thinking_ms INTEGER NOT NULL,
    points      INTEGER NOT NULL,
    PRIMARY KEY (quiz, question, player)
) STRICT, WITHOUT ROWID;

CREATE TABLE quiz_accepts (
    quiz     INTEGER NOT NULL,
    question INTEGER NOT NULL,
    player   INTEGER NOT NULL,
    gain     INTEGER NOT NULL,
    PRIMARY KEY (quiz, question, player)
) STRICT, WITHOUT ROWID;

-- A server fills it in the background.
CREATE TABLE key_frames (
    round    INTEGER NOT NULL,
    kind     INTEGER NOT NULL,
    step     INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    crc      INTEGER NOT NULL,
    content  BLOB    NOT NULL
) STRICT;
