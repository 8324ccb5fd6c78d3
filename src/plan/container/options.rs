//! The flags of `docker create` in a container's `options`.

use std::iter::from_fn;

use super::request::{Request, ports_warning};
use super::words::{Word, after, assignment, rejoin, split_words, start_of};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::expr::Template;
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

/// How the paths of devices start that Slurm gives only to a job that asks for them.
const GPU_DEVICES: &[&str] = &["/dev/dri", "/dev/kfd", "/dev/nvidia"];

pub fn read_options(
    options: &Template,
    span: Span,
    request: &mut Request,
    diagnostics: &mut Diagnostics,
) {
    let mut words = split_words(options).into_iter().peekable();
    while let Some(word) = words.next() {
        let Some((flag, attached)) = flag_of(&word.value()) else {
            // A flag that an expression gives may take the next word, and so on.
            let mut unknown = vec![word];
            unknown.extend(from_fn(|| words.next_if(|next| !is_flag(&next.value()))));
            request.late.push(("--late-options", rejoin(&unknown)));
            continue;
        };
        let takes_next =
            attached.is_none() && flag.starts_with('-') && !SWITCHES.contains(&flag.as_str());
        let next = words.next_if(|next| takes_next && !is_flag(&next.value()));
        let value = attached.or(next.as_ref().map(Word::value));
        let value = value.unwrap_or_default();
        if is_late(&flag, &value) {
            let option = rejoin([&word].into_iter().chain(&next));
            request.late.push(("--late-options", option));
        } else {
            take_option(&flag, value, span, request, diagnostics);
        }
    }
}

/// Whether an expression hides the shape of the value.
fn is_late(flag: &str, value: &Template) -> bool {
    let has_shape = match flag {
        "--mount" | "--tmpfs" => false,
        "-e" | "--env" => assignment(value).is_some(),
        _ => true,
    };
    !has_shape && value.as_text().is_none()
}

/// A negative number, as in `--memory-swap -1`, is a value.
fn is_flag(word: &Template) -> bool {
    let name = start_of(word).strip_prefix('-');
    name.is_some_and(|name| !name.starts_with(|first: char| first.is_ascii_digit()))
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
        ("--gpus" | "--mount" | "--tmpfs" | "-e" | "--env", Some(""))
        | ("-u" | "--user" | "-v" | "--volume", Some("")) => {
            let message = format!("the container option `{flag}` has no value, and is left out");
            diagnostics.push(warning(message, span).help("Docker would refuse it"));
        }
        ("--gpus", _) => request.gpus = gpus(text.as_deref().unwrap_or("all")),
        ("--runtime", Some("nvidia")) => request.gpus = request.gpus.or(Some(ContainerGpus::All)),
        ("--device", Some(path)) if starts_with_any(path, GPU_DEVICES) => {
            request.gpus = request.gpus.or(Some(ContainerGpus::Device));
        }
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
        ("-u" | "--user", Some(user)) if matches!(user.split(':').next(), Some("root" | "0")) => {
            request.user = None;
        }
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

fn starts_with_any(path: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| path.starts_with(start))
}

fn take_variable(entry: Template, request: &mut Request) {
    if let Some((name, value)) = assignment(&entry) {
        request.env.insert(name.to_owned(), value);
    } else {
        request.host_env.push(entry);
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
    Diagnostic::new(Code::ContainerOption, message).at(span)
}
