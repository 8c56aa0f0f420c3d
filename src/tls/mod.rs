//! The encryption of the game's port: TLS 1.3, with a self-signed certificate that belongs to the canvas.

mod client;
mod stream;

use std::sync::Arc;

use client::SERVER_NAME;
pub use client::{client, provider};
use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::server::NoServerSessionStorage;
use rustls::version::TLS13;
pub use stream::{TlsStream, starts_record};

use crate::error::{Context, Result};
use crate::model::CanvasKey;

/// An Ed25519 key, with a certificate that does not expire.
pub fn generate_key() -> Result<CanvasKey> {
    let generate = || -> std::result::Result<_, rcgen::Error> {
        let pair = rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519)?;
        let certificate =
            rcgen::CertificateParams::new([SERVER_NAME.to_owned()])?.self_signed(&pair)?;
        Ok(CanvasKey { certificate: certificate.der().to_vec(), private: pair.serialize_der() })
    };
    generate().or_failed("cannot make the canvas's key")
}

/// Sessions are not resumed, so that each connection shows the certificate.
pub fn server_config(CanvasKey { certificate, private }: CanvasKey) -> Result<Arc<ServerConfig>> {
    let config = ServerConfig::builder_with_provider(provider()).with_protocol_versions(&[&TLS13]);
    let private = PrivatePkcs8KeyDer::from(private).into();
    let config = config.and_then(|it| {
        it.with_no_client_auth().with_single_cert(vec![certificate.into()], private)
    });
    let mut config = config.or_bad_input("cannot use the canvas's key")?;
    (config.send_tls13_tickets, config.session_storage) = (0, Arc::new(NoServerSessionStorage {}));
    Ok(Arc::new(config))
}
