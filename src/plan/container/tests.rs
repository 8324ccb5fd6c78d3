//! Docker's options, as the compiler reads them and as the runtime does.

use std::collections::BTreeMap;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::options::read_options;
use super::request::Request;
use crate::diagnostic::Diagnostics;
use crate::expr::Template;
use crate::plan::resources::ContainerGpus;
use crate::source::Span;

fn read(options: &str) -> (Request, Vec<String>) {
    let (mut request, mut diagnostics) = (Request::default(), Diagnostics::default());
    let template = Template::parse(options).unwrap();
    read_options(&template, Span::default(), &mut request, &mut diagnostics);
    assert!(!diagnostics.has_errors());
    let warnings = diagnostics.iter().map(|it| it.message.clone()).collect();
    (request, warnings)
}

fn texts<'a>(templates: impl IntoIterator<Item = &'a Template>) -> Vec<String> {
    templates.into_iter().map(Template::to_string).collect()
}

#[test]
fn gpus_are_counted_however_they_are_written() {
    for (options, expected) in [
        ("--gpus all", Some(ContainerGpus::All)),
        ("--gpus=2", Some(ContainerGpus::Count(2))),
        (r#"--gpus '"device=0,2,5"'"#, Some(ContainerGpus::Count(3))),
        ("--gpus device=all", Some(ContainerGpus::All)),
        (
            "--gpus capabilities=utility,count=4",
            Some(ContainerGpus::Count(4)),
        ),
        ("--gpus 2 --runtime=nvidia", Some(ContainerGpus::Count(2))),
        ("--runtime nvidia", Some(ContainerGpus::All)),
        ("--gpus 0", None),
        ("--device /dev/kfd", Some(ContainerGpus::Device)),
        ("--gpus 2 --device=/dev/dri", Some(ContainerGpus::Count(2))),
        ("--device /dev/infiniband", None),
    ] {
        let (request, warnings) = read(options);
        assert_eq!((request.gpus, warnings), (expected, vec![]), "{options}");
    }
}

#[test]
fn another_accelerator_is_not_taken_for_a_gpu() {
    let (request, warnings) = read("--device=/dev/neuron0");
    assert_eq!((request.gpus, warnings), (None, vec![]));
}

#[test]
fn every_kind_of_mount_becomes_a_volume() {
    let (request, warnings) = read(
        "-v /a:/b:ro -v/c:/d --volume=e:/f --tmpfs /g:size=1g -v /dev/shm -v /dev/shm:/dev/shm/ \
         --mount type=bind,dst=/i,src=/h,readonly -v ${{ vars.DATA }}:/data",
    );
    let expected = [
        "/a:/b:ro",
        "/c:/d",
        "e:/f",
        "/g",
        "/h:/i:ro",
        "${{ vars.DATA }}:/data",
    ];
    assert_eq!(texts(&request.volumes), expected);
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn what_holds_anyway_gets_no_warning() {
    let options =
        "--rm -it --init --ipc host --network=host --shm-size 16gb --device=/dev/kfd -u 0:5";
    let (request, warnings) = read(options);
    assert_eq!((request.user, warnings), (None, vec![]));
}

#[test]
fn what_cannot_be_honoured_gets_one_warning() {
    for (options, named) in [
        ("--privileged", "`--privileged`"),
        ("--cap-add SYS_PTRACE", "`--cap-add`"),
        ("--memory-swap -1", "`--memory-swap`"),
        ("--ulimit memlock=-1:-1", "`--ulimit`"),
        ("--network bridge", "`--network`"),
        ("--pull always", "`--pull`"),
        ("--new-flag value", "`--new-flag`"),
        ("--user 1001", "not as `1001`"),
        ("-p 80:80", "ports"),
        ("-v /run/docker.sock:/run/docker.sock", "has no Docker"),
        ("-v", "`-v` has no value"),
    ] {
        let (request, warnings) = read(&format!("{options} -e AFTER=1"));
        assert!(
            matches!(&warnings[..], [only] if only.contains(named)),
            "{options}: {warnings:?}"
        );
        assert!(request.env.contains_key("AFTER") && request.volumes.is_empty());
    }
}

#[test]
fn what_an_expression_hides_reaches_the_runtime_as_written() {
    let hidden = [
        r#"${{ vars.FLAG }} "a b""#,
        r#"-e "${{ vars.PAIR }}""#,
        "--mount=src=${{ vars.DATA }},dst=/data",
    ];
    let (request, warnings) = read(&format!("--rm {} -e A=${{{{ vars.A }}}}", hidden.join(" ")));
    assert_eq!(texts(request.late.iter().map(|(_, words)| words)), hidden);
    assert_eq!(texts(request.env.values()), ["${{ vars.A }}"]);
    assert_eq!(warnings, [""; 0]);
}

/// What some options mean.
#[derive(Debug, Default, PartialEq)]
struct Meaning {
    volumes: Vec<String>,
    env: BTreeMap<String, String>,
}

fn compiler_reads(options: &str) -> Meaning {
    let (request, _) = read(options);
    let text = |template: &Template| template.as_text().unwrap();
    let env = request.env.iter();
    Meaning {
        volumes: request.volumes.iter().map(text).collect(),
        env: env
            .map(|(name, value)| (name.clone(), text(value)))
            .collect(),
    }
}

fn runtime_reads(options: &str) -> Meaning {
    let late = concat!(
        include_str!("../../../templates/runtime/container/request.sh"),
        include_str!("../../../templates/runtime/container/late.sh"),
    );
    let report = r#"
        wf_warn() { :; }
        wf_read_docker_options "$0"
        for volume in "${WF_VOLUMES[@]}"; do printf '=%s\0' "$volume"; done
        for name in "${!WF_CONTAINER_ENV[@]}"; do printf '%s=%s\0' "$name" "${WF_CONTAINER_ENV[$name]}"; done
    "#;
    let mut bash = Command::new("bash");
    bash.args(["-c", &format!("{late}{report}"), options]);
    let printed = String::from_utf8(bash.env("LC_ALL", "C").output().unwrap().stdout).unwrap();
    let mut meaning = Meaning::default();
    for entry in printed.split_terminator('\0') {
        match entry.split_once('=').unwrap() {
            ("", volume) => meaning.volumes.push(volume.to_owned()),
            (name, value) => _ = meaning.env.insert(name.to_owned(), value.to_owned()),
        }
    }
    meaning
}

/// Options with awkward values, in every spelling and among other flags, with what they mean.
fn options() -> impl Strategy<Value = (String, Meaning)> {
    let spelling = prop::sample::select(vec!["-F ", "-F", "-F=", "--FLAG ", "--FLAG="]);
    let other = prop::sample::select(vec![
        "",
        "--rm",
        "--cpus 2",
        "--memory-swap -1",
        "--x=\"-v y\"",
    ]);
    let option = (
        any::<bool>(),
        spelling,
        "[A-C]",
        "[a-bé =,'\"$()*&\n-]{0,8}",
        other,
    );
    prop::collection::vec(option, 0..6).prop_map(|options| {
        let (mut text, mut meaning) = (String::new(), Meaning::default());
        for (is_volume, spelling, name, value, other) in options {
            let (long, entry) = if is_volume {
                meaning.volumes.push(format!("/{value}:/{name}"));
                ("volume", format!("/{value}:/{name}"))
            } else {
                meaning.env.insert(name.clone(), value.clone());
                ("env", format!("{name}={value}"))
            };
            let flag = spelling.replace("FLAG", long).replace('F', &long[..1]);
            text += &format!("{flag}\"{}\"\n {other} ", entry.replace('"', "\\\""));
        }
        (text, meaning)
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn both_readers_find_the_values_that_were_written((text, meaning) in options()) {
        prop_assert_eq!(&compiler_reads(&text), &meaning);
        prop_assert_eq!(&runtime_reads(&text), &meaning);
    }

    #[test]
    fn no_expression_is_lost_without_a_warning(
        pieces in prop::collection::vec("-e|-v|-u|--mount|--rm|-|[ =\"\\\\é:,]| X|X", 0..12),
    ) {
        let text = pieces.concat().replace('X', "${{ vars.X }}");
        let (request, warnings) = read(&text);
        let late = request.late.iter().map(|(_, words)| words);
        let mut kept = late.chain(&request.volumes).chain(request.env.values()).chain(&request.user);
        let is_kept = kept.any(|template| template.as_text().is_none());
        prop_assert!(!text.contains('X') || is_kept || !warnings.is_empty(), "{}", text);
    }
}
