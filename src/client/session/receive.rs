//! What each of the server's messages does to the session. None of them is trusted.

use tracing::{debug, info};

use super::{ConnectionState, Disconnect, Following, Session, SessionEvent};
use crate::client::player::PlayerState;
use crate::client::replica::Replica;
use crate::error::Error;
use crate::model::{
    BuzzRound, Canvas, Moment, Name, Overruling, Pixel, Refusal, RunId, limits, text,
};
use crate::wire::{
    ClientMessage, Delta, Malformed, Outcome, ServerMessage, Snapshot, Template, Welcome,
};

type Received = Result<(), Malformed>;

fn out_of_order() -> Malformed {
    Malformed::content("it came out of turn")
}

impl Session {
    pub(super) fn read_inbox(&mut self, now: Moment) -> Received {
        while self.is_connected()
            && let Some(message) = self.inbox.pop()?
        {
            self.receive(message, now)?;
        }
        Ok(())
    }

    fn receive(&mut self, message: ServerMessage, now: Moment) -> Received {
        use ServerMessage as M;
        match message {
            M::Goodbye(why) => self.lose(Disconnect::Goodbye(why.into()), now),
            M::Welcome(welcome) => self.receive_welcome(*welcome, now)?,
            _ if !self.is_up() => return Err(out_of_order()),
            M::Settings(settings) => {
                self.board.as_mut().ok_or_else(out_of_order)?.settings = settings.into();
            }
            M::Online(online) => self.online = online.into(),
            M::Ping(number) => self.receive_ping(BuzzRound(number)),
            M::Snapshot(snapshot) => self.receive_snapshot(&snapshot)?,
            M::Download { .. } | M::Piece { .. } => return Err(out_of_order()),
            M::Resumed if self.replica.is_none() => return Err(out_of_order()),
            M::Resumed => {
                debug!("resumed the feed");
                self.following = Following::Streaming;
            }
            M::Pixel(delta) => self.receive_deltas(&[delta])?,
            M::Pixels(deltas) => self.receive_deltas(&deltas)?,
            M::Joined { name, turns } => {
                let player = self.player_mut()?;
                player.handle_joined(Name::lossy(&name));
                info!(name = %player.name(), "joined");
                player.handle_turns(turns.received(now));
                self.send_pending();
            }
            M::AdmitCode(code) => {
                self.player_mut()?
                    .handle_admit_code(text::clean(&code, limits::ADMIT_CODE_COLUMNS));
            }
            M::JoinRefused(why) => self.receive_refusal(why.into(), now)?,
            M::Turns(turns) => self.player_mut()?.handle_turns(turns.received(now)),
            M::Answer { number, outcome } => self.receive_answer(number, outcome)?,
            M::Inspected { pixel, author } => {
                let found: (Pixel, _) = (pixel.into(), author.map(Into::into));
                self.subscriptions.author = Some((found.0, found.1.clone(), now));
                self.events.push_back(SessionEvent::Inspected(Ok(found)));
            }
            M::Intents(intents) => {
                let intents = intents.into_iter().take(limits::INTENTS_PER_VIEWER);
                self.subscriptions.intents = intents.map(Into::into).collect();
            }
            M::Invitation(invitation) => self.subscriptions.invitation = invitation.received(),
            M::Activity(activity) => self.subscriptions.activity = Some(((*activity).into(), now)),
            M::Heat(heat) => self
                .events
                .push_back(SessionEvent::Heat(heat.into_iter().map(Into::into).collect())),
            M::Conditions(conditions) => {
                self.board.as_mut().ok_or_else(out_of_order)?.conditions = conditions.received(now);
                if let Some(player) = &mut self.player {
                    player.retry_now(now);
                }
            }
            M::Template(template) => self.receive_template(template)?,
            M::Quiz(state) => self.quiz = state.map(|state| state.received(now)),
            M::KnownCommands(count) => self.host.handle_known_commands(count),
            M::AdminProgress(progress) => self.admin_progress = progress.map(Into::into),
            M::Unlocked => self.host.handle_unlocked(),
            M::AdminDone(result) => {
                self.events.push_back(SessionEvent::AdminAnswered(Ok(result.into())))
            }
            M::AdminRefused(why) => {
                self.events.push_back(SessionEvent::AdminAnswered(Err(Error::refused(why.into()))))
            }
            M::Roster(page) => self
                .events
                .push_back(SessionEvent::Roster(page.into_iter().map(Into::into).collect())),
            M::People(page) => self
                .events
                .push_back(SessionEvent::Roster(page.into_iter().map(Into::into).collect())),
            M::Teams(teams) => {
                let teams = teams.iter().take(limits::TEAMS).map(|team| Name::lossy(team));
                let board = self.board.as_mut().ok_or_else(out_of_order)?;
                board.teams = teams.collect();
                self.subscriptions.teams.retain(|team| board.teams.contains(&team.name));
            }
            M::Round(round) => self.board.as_mut().ok_or_else(out_of_order)?.round = round,
            M::Profile { name, profile } => {
                self.player_mut()?.handle_profile(Name::lossy(&name), profile.into())
            }
            M::TeamRefused(why) => self.events.push_back(SessionEvent::TeamRefused(why.into())),
            M::TeamStandings(teams) => {
                self.subscriptions.teams =
                    teams.into_iter().take(limits::TEAMS).map(Into::into).collect()
            }
            M::Standings(page) => self.events.push_back(SessionEvent::Standings(Ok(page.into()))),
            M::StandingsRefused(why) => {
                self.events.push_back(SessionEvent::Standings(Err(Error::refused(why.into()))))
            }
            M::File(path) => self.events.push_back(SessionEvent::File(path)),
            M::Renamed => self.subscriptions.handle_repainted(None),
            M::Unaccepted => self.overruling = None,
            M::Overruled { name, answer } => {
                let (name, answer) =
                    (Name::lossy(&name), text::clean(&answer, limits::ANSWER_COLUMNS));
                self.overruling = Some((Overruling { name, answer }, now + Overruling::SHOWN_FOR));
            }
            M::InspectRefused(why) => {
                self.events.push_back(SessionEvent::Inspected(Err(Error::refused(why.into()))));
            }
        }
        Ok(())
    }

    fn receive_welcome(&mut self, welcome: Welcome, now: Moment) -> Received {
        if self.connection != ConnectionState::AwaitingWelcome {
            return Err(out_of_order());
        }
        if self.run != RunId(welcome.run) {
            self.subscriptions.invitation = None;
        }
        (self.run, self.position_at_welcome) = (RunId(welcome.run), welcome.position);
        info!(position = welcome.position, "connected");
        self.online = welcome.online.into();
        let mut board = welcome.into_board(now)?;
        if self.board.as_ref().is_some_and(|old| old.id != board.id || old.palette != board.palette)
        {
            self.forget_canvas();
        }
        // If the canvas has grown meanwhile, its size changes with the snapshot.
        board.size = self.canvas().map_or(board.size, Canvas::size);
        // The round comes in the next message, and does not change until then.
        board.round = self.board.as_ref().map_or(1, |old| old.round);
        (self.board, self.connection) = (Some(board), ConnectionState::Up { since: now });
        (self.disconnect, self.template) = (None, None);
        self.quiz.take_if(|state| !state.is_standalone());
        self.send_proof();
        if self.takes_part_in_quiz {
            self.send(&ClientMessage::Compete(true));
        }
        if self.following == Following::Waiting {
            self.send_follow();
        }
        self.subscriptions.teams.clear();
        if let Some(player) = &mut self.player {
            player.forget_profile();
            let join = player.join_message();
            self.send(&join);
        }
        Ok(())
    }

    /// Another canvas is at this address now. It must never see the old one's token.
    fn forget_canvas(&mut self) {
        info!("the server has another canvas");
        (self.replica, self.quiz) = (None, None);
        if let Some(request) = self.player.take().and_then(|player| player.pending()) {
            let error = Error::canvas_changed();
            self.events.push_back(SessionEvent::Answered(request, Err(error)));
        }
    }

    /// A request from an earlier connection cannot be asked about now, so its fate is unknown.
    fn receive_refusal(&mut self, why: Refusal, now: Moment) -> Received {
        let player = self.player.as_mut().ok_or_else(out_of_order)?;
        if let Some(request) = player.abandon_if_in_doubt() {
            self.events
                .push_back(SessionEvent::Answered(request, Err(Error::failed(&why.message))));
        }
        info!(why = why.message, "the join was refused");
        player.handle_refused(why, now);
        Ok(())
    }

    fn receive_template(&mut self, template: Option<Template>) -> Received {
        let palette = &self.board.as_ref().ok_or_else(out_of_order)?.palette;
        self.template =
            template.map(Template::unpack).transpose()?.filter(|it| it.image().suits(palette));
        Ok(())
    }

    fn receive_snapshot(&mut self, snapshot: &Snapshot) -> Received {
        let board = self.board.as_mut().filter(|_| self.following != Following::No);
        let board = board.ok_or_else(out_of_order)?;
        let replica = self.replica.insert(Replica::new(snapshot, board, self.run)?);
        board.size = replica.canvas().size();
        debug!(position = snapshot.position, bytes = snapshot.zlib.len(), "loaded a snapshot");
        self.following = Following::Streaming;
        self.subscriptions.handle_repainted(None);
        self.events.push_back(SessionEvent::Reloaded);
        Ok(())
    }

    fn receive_deltas(&mut self, deltas: &[Delta]) -> Received {
        let (Some(board), Some(replica), Following::Streaming) =
            (&self.board, &mut self.replica, self.following)
        else {
            return Err(out_of_order());
        };
        for pixel in deltas.iter().map(|&delta| Pixel::from(delta)) {
            replica.apply(pixel, board)?;
            self.subscriptions.handle_repainted(Some(pixel.position));
            self.events.push_back(SessionEvent::Pixel(pixel));
        }
        Ok(())
    }

    fn receive_answer(&mut self, number: u64, outcome: Outcome) -> Received {
        if let Some(request) = self.player_mut()?.finish_request(number) {
            let outcome = match outcome {
                Outcome::Placed => Ok(true),
                Outcome::Unchanged => Ok(false),
                Outcome::Refused(why) => Err(Error::refused(why.into())),
            };
            debug!(number, ?outcome, "answered");
            self.events.push_back(SessionEvent::Answered(request, outcome));
        }
        Ok(())
    }

    fn player_mut(&mut self) -> Result<&mut PlayerState, Malformed> {
        self.player.as_mut().ok_or_else(out_of_order)
    }
}
