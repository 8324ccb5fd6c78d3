//! Tests that drive the binary and what it generates, as a user does.

mod cases;
mod support;
