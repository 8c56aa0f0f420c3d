//! The session as the host's or a moderator's.

use super::{Session, SessionEvent};
use crate::error::Error;
use crate::model::{AdminCommand, AdminProgress, HostKey};
use crate::wire::ClientMessage;

impl Session {
    pub fn is_host(&self) -> bool {
        self.host.is_unlocked()
    }

    /// Whether it is the host's or a moderator's.
    pub fn can_moderate(&self) -> bool {
        let is_moderator = self.player.as_ref().is_some_and(|it| it.profile().is_moderator);
        self.is_host() || (is_moderator && self.is_joined())
    }

    pub fn set_host_key(&mut self, key_and_port: Option<(HostKey, u16)>) {
        self.host.set_key(key_and_port);
        self.send_proof();
    }

    /// A command is never sent again, so one that is lost with the connection may or may not be done.
    /// Which commands the server knows is certain only once [`Self::can_moderate`] holds.
    pub fn admin(&mut self, command: AdminCommand) {
        match self.host.command_message(command) {
            Ok(message) => self.send(&message),
            Err(why) => {
                self.events.push_back(SessionEvent::AdminAnswered(Err(Error::refused(why))))
            }
        }
    }

    /// Asks the server to give up this connection's command. Its answer says whether it has.
    pub fn cancel_admin(&mut self) {
        self.send(&ClientMessage::CancelAdmin);
    }

    /// How far a long admin command has come, if it is this client's own or holds everyone's pixels.
    pub fn admin_progress(&self) -> Option<&AdminProgress> {
        self.admin_progress.as_ref()
    }

    pub fn ask_roster(&mut self, skipped: u32) {
        self.send(&self.host.roster_message(skipped));
    }

    pub(super) fn send_proof(&mut self) {
        if let Some(message) = self.host.unlock_message(self.run) {
            self.send(&message);
        }
    }
}
