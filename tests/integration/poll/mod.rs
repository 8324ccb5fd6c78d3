//! `wf2slurm poll` against a stand-in for GitHub on this machine.

mod connection;
mod events;
mod forks;
mod hub;
mod mishaps;
mod results;
mod team;
mod tutorial;
