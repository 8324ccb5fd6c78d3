//! The system's package managers, which need root.

use super::Conduct;
use super::command::Command;
use crate::diagnostic::{Code, Diagnostic};
use crate::site::Site;

pub fn warning(conduct: &Conduct, site: &Site) -> Option<Diagnostic> {
    let is_root = |command: &Command| site.keep_sudo && command.prefix == Some("sudo");
    let mut commands = conduct.commands().filter(|_| conduct.is_on_host());
    let command = commands.find(|it| changes_system(it) && !is_root(it))?;
    Some(command.warning(
        Code::SystemPackages,
        "a step calls the system's package manager, which fails without root",
        "get the packages from `modules`, conda or the job's `container:`",
    ))
}

fn changes_system(command: &Command) -> bool {
    match command.program {
        "apt" | "apt-get" | "aptitude" | "apk" | "dnf" | "microdnf" | "snap" | "tdnf" | "yum"
        | "zypper" => command.has(&[
            "add",
            "groupinstall",
            "in",
            "install",
            "purge",
            "remove",
            "update",
            "upgrade",
        ]),
        "dpkg" | "rpm" => command.has(&["-i", "--install", "-ivh", "-Uvh"]),
        "add-apt-repository" | "pacman" => true,
        _ => false,
    }
}
