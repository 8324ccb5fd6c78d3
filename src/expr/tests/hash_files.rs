//! `templates/runtime/hash-files.sh`. The expected digests come from Python's `hashlib`.

use std::fs;
use std::process::Command;

const SCRIPT: &str = concat!(
    "set -u; wf_outside() { REPLY=$1; }; wf_error() { echo \"$1\"; }\n",
    include_str!("../../../templates/runtime/host-path.sh"),
    include_str!("../../../templates/runtime/glob.sh"),
    include_str!("../../../templates/runtime/hash-files.sh"),
    "wf_hash_files \"$@\" && echo \"$REPLY\"",
);

/// The workspace has `a.lock`, an awkward name beside it, and `many/000` to `many/449`.
fn hash_files(patterns: &[&str]) -> String {
    let root = tempfile::tempdir().unwrap();
    let workspace = root.path().join("work space");
    fs::create_dir_all(workspace.join("many")).unwrap();
    fs::write(root.path().join("outside"), "outside").unwrap();
    fs::write(workspace.join("a.lock"), "a").unwrap();
    fs::write(workspace.join("b\\\n.lock"), "b").unwrap();
    for number in 0..450 {
        fs::write(
            workspace.join(format!("many/{number:03}")),
            number.to_string(),
        )
        .unwrap();
    }
    let output = Command::new("bash")
        .args(["-c", SCRIPT, "bash"])
        .args(patterns)
        .env("WF_WORKSPACE", &workspace)
        .env("WF_SHORT_WORK", root.path().join("link"))
        .env("HOME", root.path())
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    String::from_utf8(output.stdout)
        .unwrap()
        .trim_end()
        .to_owned()
}

#[test]
fn hashes_the_digests_of_the_matching_files() {
    let one = "bf5d3affb73efd2ec6c36ad3112dd933efed63c4e1cbffcfa88e2759c144f2d8";
    let both = "e5a01fee14e0ed5c48714f22180f25ad8365b53f9779f79dc4a3d7e93963f94a";
    let many = "dfae23c9c23d0afec488caeaf6c6706ecf6a4f3a7f87f1fc1b2b18bb85177956";
    assert_eq!(hash_files(&["*.lock", "!b*"]), one);
    assert_eq!(hash_files(&["--follow-symbolic-links", "**/*.lock"]), both);
    assert_eq!(hash_files(&["many"]), many);
}

#[test]
fn is_empty_without_a_match_in_the_workspace() {
    assert_eq!(hash_files(&["*.absent", "~/outside"]), "");
}

#[test]
fn refuses_an_unknown_option() {
    assert_eq!(hash_files(&["--all", "*"]), "hashFiles has no option --all");
}
