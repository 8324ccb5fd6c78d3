//! Which runs the user asks for.

use std::time::{SystemTime, UNIX_EPOCH};

use clap::Args;

use crate::cli::store::Run;

const LAST_SECOND_OF_A_DAY: u64 = 24 * 3600 - 1;

#[derive(Args)]
pub struct Filter {
    /// Only this workflow, named as its folder in the output or as its file
    #[arg(long, value_name = "NAME")]
    workflow: Option<String>,

    /// Only this branch or tag, and the pull requests from it
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,

    /// Only runs that started on this day or later: 2026-01-31 in UTC, or an age such as 7d
    #[arg(long, value_name = "DATE", value_parser = |text: &str| time_of(text, 0))]
    since: Option<u64>,

    /// Only runs that started on this day or earlier
    #[arg(long, value_name = "DATE", value_parser = |text: &str| time_of(text, LAST_SECOND_OF_A_DAY))]
    until: Option<u64>,
}

impl Filter {
    pub fn admits(&self, run: &Run) -> bool {
        let started = run.attempts[0].started;
        let is_workflow = |name: &str| name == run.workflow || stem(name) == Some(&run.workflow);
        self.workflow.as_deref().is_none_or(is_workflow)
            && self.branch.as_deref().is_none_or(|it| it == run.branch())
            && self.since.is_none_or(|time| started >= time)
            && self.until.is_none_or(|time| started <= time)
    }
}

fn stem(file: &str) -> Option<&str> {
    let name = file.rsplit('/').next()?;
    name.strip_suffix(".yml").or(name.strip_suffix(".yaml"))
}

/// Seconds since 1970. A date alone stands for this second of its day.
fn time_of(text: &str, second_of_day: u64) -> Result<u64, &'static str> {
    let seconds = |time: SystemTime| time.duration_since(UNIX_EPOCH).map_or(0, |it| it.as_secs());
    if let Ok(midnight) = humantime::parse_rfc3339_weak(&format!("{text} 00:00:00")) {
        Ok(seconds(midnight) + second_of_day)
    } else if let Ok(time) = humantime::parse_rfc3339_weak(text) {
        Ok(seconds(time))
    } else if let Ok(age) = humantime::parse_duration(text) {
        Ok(seconds(SystemTime::now()).saturating_sub(age.as_secs()))
    } else {
        Err("write 2026-01-31, 2026-01-31T09:00:00 or an age such as 12h, 7d or 2weeks")
    }
}
