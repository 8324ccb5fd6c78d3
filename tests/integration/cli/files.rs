//! Workflows and configs as people save them.

use std::fs;

use super::{TWO_JOBS, contents, two_jobs};
use crate::support::dedent;

const CONFIG: &str = "[defaults]\npartition = 'short'\nsetup = '''\necho one\necho two\n'''\n";

fn as_saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("a byte order mark", format!("\u{FEFF}{text}").into()),
        (
            "UTF-16LE",
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        (
            "UTF-16BE",
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ),
        ("no final newline", text.trim_end().into()),
        (
            "comments and empty lines",
            format!("# one\n\n{text}\n\n# two\n").into(),
        ),
    ]
}

#[test]
fn the_way_of_saving_does_not_change_the_output() {
    let repo = two_jobs();
    repo.config(CONFIG);
    repo.build(&[]).succeeds();
    for (path, text) in [
        (".github/workflows/main.yml", TWO_JOBS),
        ("wf2slurm.toml", CONFIG),
    ] {
        for (way, bytes) in as_saved(&dedent(text)) {
            repo.write_bytes(path, &bytes);
            let checked = repo.build(&["--check"]);
            assert_eq!(checked.code, 0, "{path} with {way}: {checked}");
        }
    }
}

#[test]
fn yaml_is_as_good_as_yml() {
    let repo = two_jobs();
    repo.build(&[]).succeeds();
    let before = contents(&repo, "slurm");
    let workflows = repo.dir.join(".github/workflows");
    fs::rename(workflows.join("main.yml"), workflows.join("main.yaml")).unwrap();
    repo.write_bytes(workflows.join("._main.yaml"), b"\0\x05\x16\x07");
    repo.build(&[]).succeeds();

    let mut after = contents(&repo, "slurm");
    after
        .values_mut()
        .for_each(|text| *text = text.replace("main.yaml", "main.yml"));
    assert_eq!(after, before);
}

#[test]
fn a_legacy_encoding_is_named() {
    let repo = two_jobs();
    repo.write_bytes(
        ".github/workflows/main.yml",
        b"on: push\nname: Gr\xF6\xDFe\n",
    );
    repo.build(&[])
        .exits(1)
        .says("main.yml")
        .says("line 2 is not UTF-8");
}
