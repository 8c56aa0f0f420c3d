mod error;
mod formats;
mod model;
mod rules;
mod system;
#[cfg(test)]
mod testing;
mod wire;
