//! The client as the host or a moderator: proving that it is the host, and sending only commands that
//! the server knows.

use crate::model::{AdminCommand, HostKey, Reason, Refusal, RunId};
use crate::wire::{self, ClientMessage};

#[derive(Default)]
pub struct HostState {
    /// The key, and the server's port, which is part of the proof.
    key_and_port: Option<(HostKey, u16)>,
    is_unlocked: bool,
    /// How many admin commands the server has said that it knows, on the present connection.
    known_commands: Option<u32>,
}

impl HostState {
    pub fn is_unlocked(&self) -> bool {
        self.is_unlocked
    }

    pub fn set_key(&mut self, key_and_port: Option<(HostKey, u16)>) {
        self.key_and_port = key_and_port;
    }

    pub fn unlock_message(&self, run: RunId) -> Option<ClientMessage> {
        self.key_and_port.map(|(key, port)| ClientMessage::Unlock(key.proof(run, port).0))
    }

    /// Refuses a command that the server does not know, because the first release would disconnect.
    pub fn command_message(&self, command: AdminCommand) -> Result<ClientMessage, Refusal> {
        let command = wire::AdminCommand::from(command);
        if !command.is_known_to(self.known_commands) {
            return Err(Refusal::new(Reason::BadCommand, wire::AdminCommand::SERVER_IS_OLDER));
        }
        Ok(ClientMessage::Admin(command))
    }

    /// The newer list came together with the commands for teams.
    pub fn roster_message(&self, skipped: u32) -> ClientMessage {
        match wire::AdminCommand::NewRound.is_known_to(self.known_commands) {
            true => ClientMessage::AskPeople(skipped),
            false => ClientMessage::AskRoster(skipped),
        }
    }

    pub fn handle_known_commands(&mut self, count: u32) {
        self.known_commands = Some(count);
    }

    pub fn handle_unlocked(&mut self) {
        self.is_unlocked = true;
    }

    pub fn handle_lost(&mut self) {
        *self = Self { key_and_port: self.key_and_port, ..Self::default() };
    }
}
