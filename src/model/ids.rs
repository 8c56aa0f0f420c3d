//! Identifiers and secrets.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Fixed for a canvas's life. Clients keep their tokens under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CanvasId(pub [u8; 16]);

impl CanvasId {
    /// Starts each id that is made from a certificate. Those of termplace 0.1 are random.
    const DERIVED: [u8; 4] = *b"TPK2";

    /// An id that no server can claim without the certificate's key.
    pub fn of(certificate: &[u8]) -> Self {
        let mut id = [0; 16];
        id[..4].copy_from_slice(&Self::DERIVED);
        id[4..].copy_from_slice(&Sha256::digest(certificate)[..12]);
        Self(id)
    }

    pub fn is_derived(self) -> bool {
        self.0.starts_with(&Self::DERIVED)
    }
}

/// What a server proves with that it has a certain canvas.
#[derive(Clone)]
pub struct CanvasKey {
    /// Self-signed X.509, in DER.
    pub certificate: Vec<u8>,
    /// PKCS #8, in DER.
    pub private: Vec<u8>,
}

impl CanvasKey {
    pub fn canvas_id(&self) -> CanvasId {
        CanvasId::of(&self.certificate)
    }

    /// For a server with no sockets.
    #[cfg(test)]
    pub fn example(number: u8) -> Self {
        Self { certificate: vec![number], private: Vec::new() }
    }
}

/// Random, and new each time a server starts. A feed position means something only within one run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunId(pub u64);

impl RunId {
    /// The page sends it back, and JavaScript's numbers have no more.
    pub const BITS: u32 = 53;
}

/// Counts from 1 in the order of first joining.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u32);

impl PlayerId {
    /// Stands in as the owner of a pixel that has been brought back from an earlier round, so that
    /// it scores for nobody. No player has this id.
    pub const EARLIER_ROUND: Self = Self(super::limits::PLAYERS as u32 + 1);

    /// Its place in a list of all players.
    pub fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

/// Names one request, so that a retry of it is applied once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequestId {
    /// Random for each running client.
    pub sender: u64,
    /// Rises with each of that client's requests.
    pub number: u64,
}

/// The secret that makes a client a certain player.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token(pub [u8; 32]);

/// All that the server keeps of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TokenHash(pub [u8; 32]);

impl Token {
    /// Reads the form that [`Token::to_hex`] writes.
    pub fn from_hex(text: &str) -> Option<Self> {
        hex::FromHex::from_hex(text.trim()).ok().map(Self)
    }

    /// The form that its owner is shown. It is no `Display`, so that it cannot be logged by accident.
    pub fn to_hex(self) -> String {
        hex::encode(self.0)
    }

    pub fn hash(&self) -> TokenHash {
        TokenHash(Sha256::digest(self.0).into())
    }

    /// For a token that is no secret, because a gateway vouches for its holder. No client can
    /// reach this hash with a token of its own.
    pub fn vouched_hash(&self) -> TokenHash {
        TokenHash(Sha256::new().chain_update("vouched").chain_update(self.0).finalize().into())
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(secret)")
    }
}

/// The secret that makes a client the host. It stays in its file and in memory: a server is shown
/// only a proof made from it.
#[derive(Clone, Copy, Debug)]
pub struct HostKey(pub Token);

impl HostKey {
    /// Good for one run of the server on one port, so that an impostor or a tunnel on another port
    /// learns nothing that it could use.
    pub fn proof(&self, run: RunId, port: u16) -> Token {
        let parts = Sha256::new().chain_update(self.0.0).chain_update(run.0.to_le_bytes());
        Token(parts.chain_update(port.to_le_bytes()).finalize().into())
    }
}
