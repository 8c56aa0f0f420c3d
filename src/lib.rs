mod client;
mod error;
mod formats;
mod model;
mod rules;
mod server;
mod store;
mod system;
#[cfg(test)]
mod testing;
mod wire;
