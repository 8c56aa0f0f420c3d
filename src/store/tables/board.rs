//! A canvas's size, palette and settings, and how a command line meets the stored ones.

use std::time::Duration;

use crate::rules::Subject;
use rusqlite::{Connection, OptionalExtension, params};

use crate::model::{
    Area, Board, CanvasId, Pace, Palette, Rgb, Settings, Size, Swatch, WallTime, limits, text,
};
use crate::store::error::{FileError, Result};

/// What the host asked for. A new canvas takes the defaults for the rest; an old one keeps its own.
#[derive(Clone, Debug)]
pub struct CanvasOptions {
    pub size: Option<Size>,
    pub default_size: Size,
    pub palette: Option<Palette>,
    pub default_palette: Palette,
    pub title: Option<String>,
    pub cooldown: Option<Duration>,
    pub bank: Option<u8>,
    pub players_per_address: Option<u32>,
}

impl CanvasOptions {
    pub fn new(default_palette: Palette) -> Self {
        Self {
            size: None,
            default_size: Size::DEFAULT,
            palette: None,
            default_palette,
            title: None,
            cooldown: None,
            bank: None,
            players_per_address: None,
        }
    }

    /// With the default settings: the flags come later, as they do on each restart.
    pub fn new_board(&self, id: CanvasId) -> Board {
        let palette = self.palette.as_ref().unwrap_or(&self.default_palette);
        Board::new(id, self.size.unwrap_or(self.default_size), palette.clone())
    }

    /// A flag counts only if it differs from last time. So restarting with the same command line
    /// never undoes what the host has changed since.
    pub fn apply(&self, db: &Connection, board: &mut Board) -> Result<()> {
        self.check_fit(db, board)?;
        let mut settings = board.settings.clone();
        if let Some(title) = if_new(db, "title", self.title.clone())? {
            settings.title = title;
        }
        if let Some(ms) = if_new(db, "cooldown", self.cooldown.map(|span| span.as_millis()))? {
            settings.pace.cooldown = Duration::from_millis(ms as u64);
        }
        if let Some(bank) = if_new(db, "bank", self.bank)? {
            settings.pace.bank = bank;
        }
        if if_new(db, "players-per-address", self.players_per_address)?.is_some() {
            set_players_per_address(db, None)?;
        }
        if settings != board.settings {
            update_settings(db, &settings)?;
            board.settings = settings;
        }
        Ok(())
    }

    fn check_fit(&self, db: &Connection, board: &Board) -> Result<()> {
        if let Some(wanted) = self.size {
            let ever = "SELECT EXISTS (SELECT 1 FROM sizes WHERE width = ? AND height = ?)";
            if !db.query_row(ever, [wanted.width(), wanted.height()], |row| row.get(0))? {
                let size = board.size;
                return Err(match Area::from(size).fits(wanted) {
                    true => FileError::TooSmall { size, wanted },
                    false => FileError::Mismatch(format!("is {size}, not --size {wanted}")),
                });
            }
        }
        if self.palette.as_ref().is_some_and(|wanted| !wanted.same_colors(&board.palette)) {
            let colors = board.palette.len();
            let what = format!("is painted in its own {colors} colours, not those of --palette");
            return Err(FileError::Mismatch(what));
        }
        Ok(())
    }
}

/// Records what a flag was given as, and returns it unless it was the same last time.
fn if_new<T: ToString>(db: &Connection, flag: &str, given: Option<T>) -> Result<Option<T>> {
    let changed = db.execute(
        "INSERT INTO flags VALUES (?1, ?2, NULL)
         ON CONFLICT (name) DO UPDATE SET value = ?2 WHERE value IS NOT ?2",
        params![flag, given.as_ref().map(T::to_string)],
    )?;
    if changed > 0 && given.is_some() {
        db.execute(
            "UPDATE flags SET after_command = (SELECT max(id) FROM orders) WHERE name = ?",
            [flag],
        )?;
    }
    Ok(given.filter(|_| changed > 0))
}

/// What flags have set, each with the number of the last command before.
pub fn read_flags(db: &Connection) -> Result<Vec<(Subject, u32)>> {
    let mut select =
        db.prepare("SELECT after_command FROM flags WHERE name = ? AND after_command IS NOT NULL")?;
    let mut found = Vec::new();
    for (flag, subject) in [
        ("title", Subject::Title),
        ("cooldown", Subject::Cooldown),
        ("players-per-address", Subject::PlayersPerAddress),
    ] {
        found.extend(
            select.query_row([flag], |row| row.get(0)).optional()?.map(|after| (subject, after)),
        );
    }
    Ok(found)
}

pub fn insert(db: &Connection, board: &Board, at: WallTime) -> rusqlite::Result<()> {
    db.execute("INSERT INTO canvas VALUES (?, '', 0, 1, 0, NULL, NULL)", [board.id.0])?;
    update_settings(db, &board.settings)?;
    add_size(db, board.size, at)?;
    for (color, Swatch { rgb, name }) in board.palette.iter() {
        db.execute(
            "INSERT INTO palette VALUES (?, ?, ?)",
            params![color.0, rgb.to_string(), name],
        )?;
    }
    Ok(())
}

fn update_settings(db: &Connection, Settings { title, pace }: &Settings) -> rusqlite::Result<()> {
    db.execute("UPDATE canvas SET bank = ?", [pace.bank])?;
    set_title(db, title)?;
    set_cooldown(db, pace.cooldown)
}

pub fn set_title(db: &Connection, title: &str) -> rusqlite::Result<()> {
    db.execute("UPDATE canvas SET title = ?", [title]).map(drop)
}

pub fn set_cooldown(db: &Connection, cooldown: Duration) -> rusqlite::Result<()> {
    db.execute("UPDATE canvas SET cooldown_ms = ?", [cooldown.as_millis() as i64]).map(drop)
}

/// The limit that the host has set while serving. It stands until the flag changes.
pub fn players_per_address(db: &Connection) -> rusqlite::Result<Option<u32>> {
    db.query_row("SELECT players_per_address FROM canvas", [], |row| row.get(0))
}

pub fn set_players_per_address(db: &Connection, most: Option<u32>) -> rusqlite::Result<()> {
    db.execute("UPDATE canvas SET players_per_address = ?", [most]).map(drop)
}

pub fn add_size(db: &Connection, size: Size, since: WallTime) -> rusqlite::Result<()> {
    db.execute("INSERT INTO sizes VALUES (?, ?, ?)", (since.unix_ms(), size.width(), size.height()))
        .map(drop)
}

/// Before the canvas was made, which an imported history is, this is its first size.
pub fn size_at(db: &Connection, time: WallTime) -> Result<Size> {
    let select = "SELECT width, height FROM sizes WHERE since_ms <= ? OR rowid = (SELECT min(rowid) FROM sizes) ORDER BY rowid DESC";
    let (width, height) = db.query_row(select, [time.unix_ms()], |row| row.try_into())?;
    Size::new(width, height).map_err(FileError::Damaged)
}

/// Without the conditions, the teams and the round, which matter to a server alone.
pub fn read(db: &Connection) -> Result<Board> {
    let (id, title, cooldown_ms, bank): (_, String, u32, u8) =
        db.query_row("SELECT id, title, cooldown_ms, bank FROM canvas", [], |row| row.try_into())?;
    let pace = Pace { cooldown: Duration::from_millis(cooldown_ms.into()), bank: bank.max(1) };
    let settings = Settings { title: text::clean(&title, limits::TITLE_COLUMNS), pace };
    let size = size_at(db, WallTime::LATEST)?;
    Ok(Board { settings, ..Board::new(CanvasId(id), size, read_palette(db)?) })
}

/// Makes each colour that cannot be read a grey, and returns their number.
pub fn mend_palette(db: &Connection) -> Result<u64> {
    let mut select = db.prepare("SELECT color, rgb, name FROM palette")?;
    let is_readable = |row: &rusqlite::Row| {
        let rgb = row.get::<_, String>(1).ok().and_then(|hex| Rgb::from_hex(&hex));
        Ok((row.get::<_, u8>(0)?, rgb.is_some() && row.get::<_, String>(2).is_ok()))
    };
    let colors = select.query_map([], is_readable)?.collect::<rusqlite::Result<Vec<_>>>()?;
    let mut mended = 0;
    for (color, _) in colors.into_iter().filter(|&(_, is_readable)| !is_readable) {
        let mend = "UPDATE palette SET rgb = '#808080', name = 'lost' WHERE color = ?";
        mended += db.execute(mend, [color])?;
    }
    Ok(mended as u64)
}

fn read_palette(db: &Connection) -> Result<Palette> {
    let mut select = db.prepare("SELECT rgb, name FROM palette ORDER BY color")?;
    let swatches = select.query_and_then([], |row| {
        let (hex, name): (String, String) = row.try_into()?;
        let rgb =
            Rgb::from_hex(&hex).ok_or_else(|| FileError::damaged("a colour is unreadable"))?;
        Ok(Swatch { rgb, name })
    })?;
    Palette::new(swatches.collect::<Result<_>>()?).map_err(FileError::Damaged)
}
