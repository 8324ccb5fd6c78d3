//! The flags of `docker create` in a container's `options`.

use super::request::{Request, ports_warning};
use super::words::{after, assignment, split_words, start_of};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::expr::{Part, Template};
use crate::plan::resources::ContainerGpus;
use crate::source::Span;

/// Flags that take no value, so that an expression after one stands for more flags.
const SWITCHES: &[&str] = &[
    "--rm",
    "--init",
    "--privileged",
    "--read-only",
    "--interactive",
    "--tty",
    "-i",
    "-t",
    "-it",
    "-ti",
];

/// What these ask for holds anyway: a container has its node's devices and shared memory, and
/// GitHub overrides the entry point and the folder.
const NEEDLESS: &[&str] = &[
    "--device",
    "--entrypoint",
    "--init",
    "--interactive",
    "--ipc",
    "--label",
    "--name",
    "--rm",
    "--shm-size",
    "--tty",
    "--workdir",
    "-i",
    "-it",
    "-l",
    "-t",
    "-ti",
    "-w",
];

pub fn read_options(
    options: &Template,
    span: Span,
    request: &mut Request,
    diagnostics: &mut Diagnostics,
) {
    let mut words = split_words(options).into_iter().peekable();
    while let Some(word) = words.next() {
        let Some((flag, attached)) = flag_of(&word) else {
            request.late.push(("--late-options", word));
            continue;
        };
        let takes_value = flag.starts_with('-') && !SWITCHES.contains(&flag.as_str());
        let value = attached
            .or_else(|| words.next_if(|next| takes_value && !start_of(next).starts_with('-')))
            .unwrap_or_default();
        take_option(&flag, value, span, request, diagnostics);
    }
}

/// A flag and the value in the same word. There is none if an expression decides which flag it is.
fn flag_of(word: &Template) -> Option<(String, Option<Template>)> {
    let start = start_of(word);
    let is_joined = start.len() > 2 && start.as_bytes()[2] != b'=';
    if is_joined
        && ["-e", "-p", "-u", "-v"]
            .iter()
            .any(|flag| start.starts_with(flag))
    {
        return Some((start[..2].to_owned(), Some(after(word, 2))));
    }
    match assignment(word) {
        Some((flag, value)) => Some((flag.to_owned(), Some(value))),
        None => Some((word.as_text()?, None)),
    }
}

fn take_option(
    flag: &str,
    value: Template,
    span: Span,
    request: &mut Request,
    diagnostics: &mut Diagnostics,
) {
    let text = value.as_text();
    match (flag, text.as_deref()) {
        ("--gpus", _) => request.gpus = gpus(text.as_deref().unwrap_or("all")),
        ("--runtime", Some("nvidia")) => request.gpus = request.gpus.or(Some(ContainerGpus::All)),
        ("--net" | "--network" | "--pid" | "--uts" | "--userns", Some("host")) => {}
        ("--pull", Some("missing" | "never")) => {}
        ("-p" | "--publish" | "--expose", _) => diagnostics.push(ports_warning(span)),
        ("-v" | "--volume", _) => request.add_volume(value, span, diagnostics),
        ("--tmpfs", Some(place)) => {
            let path = place.split_once(':').map_or(place, |(path, _)| path);
            request.add_volume(Template::literal(path), span, diagnostics);
        }
        ("--mount", Some(mount)) => request.add_volume(volume_of(mount), span, diagnostics),
        ("-e" | "--env", _) => take_variable(value, request),
        ("-u" | "--user", Some("root" | "0" | "root:root" | "0:0")) => request.user = None,
        ("-u" | "--user", _) => {
            let message = format!("steps run as whoever submits the job, not as `{value}`");
            diagnostics.push(
                warning(message, span).help("only root can be imitated; `--user root` does that"),
            );
            request.user = Some(value);
        }
        _ if NEEDLESS.contains(&flag) => {}
        _ => {
            let message = format!("the container option `{flag}` is left out");
            diagnostics.push(warning(message, span).help(why_left_out(flag)));
        }
    }
}

fn take_variable(entry: Template, request: &mut Request) {
    if let Some((name, value)) = assignment(&entry) {
        request.env.insert(name.to_owned(), value);
    } else if entry.as_text().is_some() {
        request.host_env.push(entry);
    } else {
        let flag = Part::Text("--env=".to_owned());
        let option = [flag].into_iter().chain(entry.parts().iter().cloned());
        request.late.push(("--late-options", option.collect()));
    }
}

/// Reads `all`, `2`, `count=2` or `device=0,1`, each perhaps with `capabilities` and the like.
fn gpus(value: &str) -> Option<ContainerGpus> {
    let value = value.replace(['"', '\''], "");
    let count = match value.split_once("device=") {
        Some((_, devices)) => {
            let devices = devices.split(',');
            let named = devices.take_while(|device| !device.contains('=') && *device != "all");
            u32::try_from(named.count()).ok().filter(|count| *count > 0)
        }
        None => value
            .split(',')
            .find_map(|field| field.trim_start_matches("count=").parse().ok()),
    };
    match count {
        Some(0) => None,
        Some(count) => Some(ContainerGpus::Count(count)),
        None => Some(ContainerGpus::All),
    }
}

/// Rewrites `--mount type=bind,source=A,target=B,readonly` as `A:B:ro`.
fn volume_of(mount: &str) -> Template {
    let field = |names: &[&str]| {
        mount.split(',').find_map(|field| {
            let (name, value) = field.split_once('=').unwrap_or((field, "true"));
            names.contains(&name).then_some(value)
        })
    };
    let read_only = field(&["readonly", "ro"]).filter(|value| matches!(*value, "true" | "1"));
    let parts = [
        field(&["source", "src"]),
        field(&["target", "destination", "dst"]),
        read_only.map(|_| "ro"),
    ];
    Template::literal(parts.into_iter().flatten().collect::<Vec<_>>().join(":"))
}

fn why_left_out(flag: &str) -> &'static str {
    match flag {
        "--privileged" | "--cap-add" | "--security-opt" | "--group-add" | "--sysctl" => {
            "a container has the rights and groups of whoever submits the job, and no more"
        }
        "--cpus" | "--cpuset-cpus" | "--memory" | "-m" | "--memory-swap" => {
            "Slurm sets these limits; give the job `cpus` or `mem` in the config"
        }
        "--ulimit" => {
            "a container has the job's limits; raise one with `ulimit` in the config's `setup`"
        }
        "--pull" => "an image is pulled once; delete it from the cache to pull it again",
        "--hostname" | "-h" | "--net" | "--network" | "--add-host" | "--dns" => {
            "a container has its node's name and network"
        }
        "--env-file" => "put the variables under the container's `env`",
        _ => "it has no counterpart on a cluster; if the job needs it, keep the job on GitHub",
    }
}

fn warning(message: String, span: Span) -> Diagnostic {
    Diagnostic::warning("container-option", message).at(span)
}
