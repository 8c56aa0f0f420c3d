-- docs/storage.md explains each column.

ALTER TABLE canvas ADD COLUMN unfinished_after    INTEGER;
ALTER TABLE canvas ADD COLUMN players_per_address INTEGER;

ALTER TABLE orders ADD COLUMN rollback_area TEXT;
ALTER TABLE orders ADD COLUMN undo          TEXT;
ALTER TABLE orders ADD COLUMN is_undo       INTEGER NOT NULL DEFAULT 0;
ALTER TABLE orders ADD COLUMN undone_ms     INTEGER;
ALTER TABLE orders ADD COLUMN banned        INTEGER;
ALTER TABLE orders ADD COLUMN unbanned      INTEGER;
ALTER TABLE orders ADD COLUMN moderator     INTEGER;

ALTER TABLE players ADD COLUMN team           TEXT;
ALTER TABLE players ADD COLUMN team_picked_at INTEGER;
ALTER TABLE players ADD COLUMN is_moderator   INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN merged_into    INTEGER;
ALTER TABLE players ADD COLUMN quiz_score     INTEGER NOT NULL DEFAULT 0;

ALTER TABLE template ADD COLUMN team TEXT;

CREATE TABLE teams (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL
) STRICT;

CREATE TABLE merges (
    at_ms       INTEGER PRIMARY KEY,
    from_player INTEGER NOT NULL,
    into_player INTEGER NOT NULL
) STRICT;

CREATE TABLE rounds (
    number   INTEGER PRIMARY KEY,
    ended_ms INTEGER NOT NULL,
    position INTEGER NOT NULL,
    cleared  INTEGER NOT NULL
) STRICT;

CREATE TABLE round_players (
    player     INTEGER NOT NULL,
    round      INTEGER NOT NULL,
    team       TEXT,
    standing   INTEGER NOT NULL,
    placed     INTEGER NOT NULL,
    quiz_score INTEGER NOT NULL,
    PRIMARY KEY (player, round)
) STRICT, WITHOUT ROWID;

CREATE TABLE round_teams (
    id               INTEGER PRIMARY KEY,
    round            INTEGER NOT NULL,
    name             TEXT    NOT NULL,
    template_percent INTEGER
) STRICT;

-- Format 1 has bans only in its reports. Its names never change, so they identify the players.
UPDATE orders SET unbanned = (SELECT id FROM players WHERE 'unbanned ' || name = orders.report)
WHERE report GLOB 'unbanned *';

UPDATE orders
SET banned = coalesce(rolled_back, (SELECT id FROM players WHERE 'banned ' || name = orders.report))
WHERE report GLOB 'banned *';

-- A ban of somebody who was banned already is no new one.
UPDATE orders SET banned = NULL
WHERE id IN (
    SELECT later.id FROM orders later JOIN orders earlier
    ON earlier.banned = later.banned AND earlier.id < later.id
    WHERE NOT EXISTS (
        SELECT 1 FROM orders lifted
        WHERE lifted.unbanned = later.banned AND lifted.id BETWEEN earlier.id AND later.id
    )
);

UPDATE orders SET undo = 'repaint'
WHERE (banned IS NOT NULL AND rolled_back IS NOT NULL) OR EXISTS (
    SELECT 1 FROM placements
    WHERE placements.id = orders.position + 1 AND author = 0 AND placements.at_ms = orders.at_ms
);
