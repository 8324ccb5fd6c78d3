//! Poll's rules, as functions of plain data. Nothing here touches a file, a process or the network.

pub mod comment;
pub mod events;
pub mod limits;
pub mod outcome;
pub mod statuses;
#[cfg(test)]
mod tests;
pub mod trust;

use std::hash::Hasher;

use fnv::FnvHasher;

/// Tells whether a text has changed, without keeping it.
pub fn fingerprint(text: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}

/// At most this many characters, with an ellipsis for what is cut off.
fn clip(text: &str, most: usize) -> String {
    match text.chars().count() > most {
        true => text.chars().take(most - 1).chain(['…']).collect(),
        false => text.to_owned(),
    }
}
