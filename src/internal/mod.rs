//! No part of the API: the way in for the binary, the man page, the documentation's example and the
//! benchmarks. Anything here may change in any release.

mod example;
mod headless;
mod viewer;

pub use example::{ExampleServer, example_server};
pub use headless::HeadlessScreen;
pub use viewer::Viewer;

pub use crate::cli::{command, main};
pub use crate::store::set_checkpoint_back;
pub use crate::system::{override_data_folder, use_only_idle_time};
pub use crate::tls::{
    TlsStream, client as tls_client, generate_key as tls_key, server_config as tls_server,
};
