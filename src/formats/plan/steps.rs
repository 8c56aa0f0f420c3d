//! From a plan to the admin commands that carry it out.

use std::io::Cursor;

use super::{Picture, Plan, centered, free_slots};
use crate::formats::indexed_image;
use crate::model::{
    AdminCommand, Agenda, Area, Board, IndexedImage, Name, Position, SetUp, Size, Template, limits,
};

type Step = (u32, Option<AdminCommand>);

fn checksum(said: &impl serde::Serialize) -> u32 {
    crc32fast::hash(&postcard::to_stdvec(said).unwrap_or_default())
}

impl Plan {
    /// All that the plan says, each with its checksum. Templates that the last plan had too have no command.
    fn steps(&self, board: &Board, set_up: &SetUp) -> Result<Vec<Step>, String> {
        let settings = [
            self.size.map(AdminCommand::Grow),
            self.title.clone().map(AdminCommand::Title),
            self.cooldown.map(AdminCommand::Cooldown),
            self.scoring.map(AdminCommand::Scoring),
        ];
        let mut commands = Vec::from_iter(settings.into_iter().flatten());
        for team in &self.teams {
            commands.push(AdminCommand::AddTeam(team.name.clone()));
            if let Some(color) = &team.color {
                let color = board.palette.find(&color.value).map_err(|why| {
                    let names = Vec::from_iter(
                        board.palette.iter().map(|(_, swatch)| swatch.name.as_str()),
                    );
                    color.error(if names.len() <= 32 {
                        super::table::advice(&color.value, &names)
                    } else {
                        why
                    })
                })?;
                commands.push(AdminCommand::TeamColor { team: team.name.clone(), color });
            }
        }
        let steps = commands.into_iter().map(|it| (checksum(&it), Some(it)));
        Ok(steps.chain(self.templates(board, set_up)?).collect())
    }

    /// Those that are on the canvas already stay where they are, and new ones go around them.
    fn templates(&self, board: &Board, set_up: &SetUp) -> Result<Vec<Step>, String> {
        let canvas = self.size.unwrap_or(board.size);
        let read = |picture: &Picture, room: Option<Size>| {
            let smaller =
                |a: Size, b: Size| Area::from(a).overlap(b.into()).map_or(a, |it| it.size);
            let fit = picture.fit.into_iter().chain(room).reduce(smaller);
            indexed_image::read(Cursor::new(&picture.file.value), &board.palette, fit)
                .map_err(|why| picture.file.error(why))
        };
        let of_teams =
            self.teams.iter().filter_map(|team| Some((Some(&team.name), team.picture.as_ref()?)));
        let said = |team: Option<&Name>, picture: &Picture| {
            let at = picture.at.as_ref().map(|it| it.value);
            checksum(&(team, &picture.file.value, at, picture.fit))
        };
        let (settled, new): (Vec<_>, Vec<_>) = of_teams
            .chain(self.picture.iter().map(|it| (None, it)))
            .partition(|it| set_up.agenda.applied.contains(&said(it.0, it.1)));
        let (fixed, loose): (Vec<_>, Vec<_>) =
            new.iter().copied().partition(|it| it.0.is_none() || it.1.at.is_some());
        let mut placed = Vec::new();
        for (team, picture) in fixed {
            let image = read(picture, picture.at.is_none().then_some(canvas))?;
            let corner = picture
                .at
                .as_ref()
                .map_or_else(|| centered(image.size(), canvas.into()), |it| it.value);
            placed.push((team, picture, place(image, corner, canvas, team, picture)?));
        }
        if let Some((_, first)) = loose.first() {
            let is_replaced =
                |team: &Name| new.iter().any(|it| it.0.map(Name::key) == Some(team.key()));
            let kept = set_up
                .templates
                .iter()
                .filter(|it| it.0.as_ref().is_some_and(|it| !is_replaced(it)));
            let fixed = placed.iter().filter(|it| it.0.is_some()).map(|it| it.2.area());
            let taken = Vec::from_iter(kept.map(|it| it.1.area()).chain(fixed));
            let slots = free_slots(loose.len(), read(first, Some(canvas))?.size(), canvas, &taken);
            let slots = slots.ok_or_else(|| {
                first.file.error(format!("the {canvas} canvas has no room left for it; make `size` larger, or start a new file"))
            })?;
            for ((team, picture), slot) in loose.into_iter().zip(slots) {
                let image = read(picture, Some(slot.size))?;
                let corner = centered(image.size(), slot);
                placed.push((team, picture, place(image, corner, canvas, team, picture)?));
            }
        }
        let step = |(team, picture, template): (Option<&Name>, &Picture, Template)| {
            (said(team, picture), Some(AdminCommand::template(team.cloned(), Some(template))))
        };
        Ok(placed
            .into_iter()
            .map(step)
            .chain(settled.into_iter().map(|it| (said(it.0, it.1), None)))
            .collect())
    }
}

fn place(
    image: IndexedImage,
    corner: Position,
    canvas: Size,
    team: Option<&Name>,
    picture: &Picture,
) -> Result<Template, String> {
    let most =
        if team.is_some() { limits::TEAM_TEMPLATE_PIXELS } else { limits::SHARED_TEMPLATE_PIXELS };
    if image.size().area() > most {
        return Err(picture
            .file
            .error(format!("{} is over {most} pixels; `fit` scales it down", image.size())));
    }
    Template::new(image, corner, canvas).map_err(|why| match &picture.at {
        Some(at) => at.error(format!("{why}; move it, or scale it down with `fit`")),
        None => picture.file.error(why),
    })
}

impl Plan {
    /// Leaves out what the last plan said too, so that the host's changes since stay, and what is so already.
    pub fn commands(&self, board: &Board, set_up: &SetUp) -> Result<Vec<AdminCommand>, String> {
        let (old, mut teams, mut wanted) = (&set_up.agenda, board.teams.clone(), Vec::new());
        let [length, quiz] = [checksum(&("length", self.length)), checksum(&("quiz", &self.quiz))];
        let steps = self.steps(board, set_up)?;
        let mut applied = Vec::from_iter(steps.iter().map(|it| it.0).chain([length, quiz]));
        applied.sort_unstable();
        for command in
            steps.into_iter().filter(|it| !old.applied.contains(&it.0)).filter_map(|it| it.1)
        {
            let find = |name: &Name| teams.iter().find(|team| team.key() == name.key());
            let is_needed = match &command {
                AdminCommand::Grow(size) => {
                    let larger = Position::new(size.width(), size.height())
                        .farthest(Position::new(board.size.width(), board.size.height()));
                    let size = Size::new(larger.x.into(), larger.y.into())?;
                    wanted.extend((size != board.size).then_some(AdminCommand::Grow(size)));
                    false
                }
                AdminCommand::Title(title) => *title != board.settings.title,
                AdminCommand::Cooldown(cooldown) => *cooldown != board.settings.pace.cooldown,
                AdminCommand::Scoring(scoring) => *scoring != set_up.scoring,
                AdminCommand::AddTeam(team) => find(team).is_none(),
                AdminCommand::TeamColor { team, color } => {
                    find(team).is_some_and(|it| board.team_color(it) != Some(*color))
                }
                AdminCommand::TeamTemplate { team, template } => {
                    find(team).is_some_and(|it| set_up.template(Some(it)) != template.as_ref())
                }
                AdminCommand::Template(template) => set_up.template(None) != template.as_ref(),
                _ => true,
            };
            if let (true, AdminCommand::AddTeam(team)) = (is_needed, &command) {
                teams.push(team.clone());
            }
            wanted.extend(is_needed.then_some(command));
        }
        if teams.len() > limits::TEAMS {
            return Err(format!(
                "with the teams that the canvas has, that makes over {}",
                limits::TEAMS
            ));
        }
        let is_new = |part: u32| !old.applied.contains(&part);
        let agenda = Agenda {
            length: self.length.filter(|_| is_new(length)).unwrap_or(old.length),
            quiz: self.quiz.clone().filter(|_| is_new(quiz)).or(old.quiz.clone()),
            applied,
        };
        wanted.extend((agenda != *old).then_some(AdminCommand::Agenda(agenda)));
        Ok(wanted)
    }
}
