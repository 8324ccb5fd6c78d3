//! The make interface, and the meaning of jobs and steps beyond the behaviour cases.

mod artifacts;
mod colleagues;
mod concurrency;
mod debug_shell;
mod events;
mod inputs;
mod interface;
mod jobs;
mod newer_syntax;
mod runner;
mod some_legs;
mod steps;
mod terminal;
mod values;
