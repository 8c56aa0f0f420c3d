//! The client as the host or a moderator.

use super::link::Link;
use crate::model::{AdminCommand, AdminProgress, HostKey, Refusal, RunId};
use crate::wire::ClientMessage;

#[derive(Default)]
pub struct Host {
    /// The key, and the server's port, which is part of the proof.
    pub(super) key_and_port: Option<(HostKey, u16)>,
    /// What the server has said to the proof on the present connection.
    pub(super) verdict: Option<Result<(), Refusal>>,
    pub(super) progress: Option<AdminProgress>,
    /// The numbers of the commands that are not answered yet.
    unanswered: Vec<u64>,
}

impl Host {
    pub fn is_unlocked(&self) -> bool {
        self.verdict == Some(Ok(()))
    }

    pub fn verdict(&self) -> Option<Result<(), Refusal>> {
        self.verdict.clone()
    }

    /// How far a long admin command has come, if it is this client's own or holds everyone's pixels.
    pub fn progress(&self) -> Option<&AdminProgress> {
        self.progress.as_ref()
    }

    pub(super) fn send_proof(&self, run: RunId, link: &mut Link) {
        if let Some((key, port)) = self.key_and_port {
            link.send(&ClientMessage::Unlock(key.proof(run, port)));
        }
    }

    pub(super) fn send_command(&mut self, command: AdminCommand, link: &mut Link) {
        let number = link.next_request().number;
        self.unanswered.push(number);
        link.send(&ClientMessage::Command { number, command });
    }

    /// Returns whether an answer is to one of the commands.
    pub(super) fn finish_command(&mut self, number: u64) -> bool {
        self.unanswered.extract_if(.., |it| *it == number).next().is_some()
    }

    pub(super) fn handle_lost(&mut self) {
        *self = Self { key_and_port: self.key_and_port, ..Self::default() };
    }
}
