//! Tests that drive the binary and what it generates, as a user does.

mod account;
mod actions;
mod cases;
mod cli;
mod conda;
mod containers;
mod docs;
mod driver;
mod faults;
mod launchers;
mod limits;
mod messages;
mod offline;
mod old_shell;
mod poll;
mod projects;
mod releases;
mod run;
mod saved_files;
mod setup_actions;
mod shared_runtime;
mod site;
mod support;
mod untrusted_text;
mod vendor;
