//! Whether `poll` could use its token. Without a `[github]` table, nothing is sent anywhere.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::checkup::Checkup;
use crate::cli::poll::{GitHub, Memory, Settings};
use crate::shell::quote;
use crate::site::Site;

pub fn check(site: &Site, checkup: &mut Checkup) {
    let Some(table) = &site.github else {
        return;
    };
    let settings = match Settings::find(table, Path::new(".")) {
        Ok(settings) => settings,
        Err(cause) => {
            let advice = "this matters only to the account that runs `wf2slurm poll`";
            return checkup.note(&format!("the token is not checked: {cause}"), advice);
        }
    };
    for file in settings.token_file.iter().chain(&settings.secrets) {
        if file
            .metadata()
            .is_ok_and(|it| it.permissions().mode() & 0o077 != 0)
        {
            let name = file.to_string_lossy();
            let fix = format!("chmod 600 {}", quote(&name));
            checkup.warning(&format!("`{name}` is open to other users"), &fix);
        }
    }

    let name = &settings.repository;
    let fix = "give `poll` a token that may read pull requests and write commit statuses there";
    let github = GitHub::new(&settings, Memory::default());
    match github.and_then(|mut github| Ok(github.repository()?)) {
        Ok(repository) if repository["permissions"]["push"] == false => {
            let what = format!("the token's owner may not push to {name}, so it cannot post");
            checkup.problem(&what, fix);
        }
        Ok(_) => checkup.ok(&format!("GitHub accepts the token for {name}")),
        Err(cause) => checkup.problem(&cause, fix),
    }
}
