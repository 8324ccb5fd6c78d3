//! Tests that drive the binary and what it generates, as a user does.

mod cases;
mod conda;
mod setup_actions;
mod support;
mod untrusted_text;
