//! What headers and advice call the config. They are written for its usual name.

use crate::shell::quote;

pub const CONFIG_NAME: &str = "wf2slurm.toml";

/// The command that builds with this config.
pub fn build_command(config: &str) -> String {
    match config {
        CONFIG_NAME => "wf2slurm build".to_owned(),
        _ => format!("wf2slurm build --config {}", quote(config)),
    }
}

/// Advice as it reads for a user of this config.
pub fn advice_for(config: &str, advice: &str) -> String {
    advice
        .replace(&format!("in {CONFIG_NAME}"), &format!("in {config}"))
        .replace(&format!(" for {CONFIG_NAME}"), &format!(" for {config}"))
        .replace("`wf2slurm build`", &format!("`{}`", build_command(config)))
}
