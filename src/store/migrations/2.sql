-- docs/storage.md explains each column.

ALTER TABLE canvas ADD COLUMN unfinished_after    INTEGER;
ALTER TABLE canvas ADD COLUMN players_per_address INTEGER;

ALTER TABLE orders ADD COLUMN rollback_area TEXT;
ALTER TABLE orders ADD COLUMN undoable      INTEGER NOT NULL DEFAULT 0;
ALTER TABLE orders ADD COLUMN undone_ms     INTEGER;
ALTER TABLE orders ADD COLUMN banned        INTEGER;
ALTER TABLE orders ADD COLUMN unbanned      INTEGER;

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

UPDATE orders SET undoable = 1
WHERE (banned IS NOT NULL AND rolled_back IS NOT NULL) OR EXISTS (
    SELECT 1 FROM placements
    WHERE placements.id = orders.position + 1 AND author = 0 AND placements.at_ms = orders.at_ms
);
