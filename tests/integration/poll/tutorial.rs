//! Runs the commands of `docs/poll.md`.

use std::path::Path;

use super::hub::Hub;
use super::team::CI;
use crate::docs::blocks;
use crate::support::{Repo, WF2SLURM, lab};

/// Ids and commits differ from run to run.
fn without_ids(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    let is_id = |word: &str| word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    Vec::from_iter(words.filter(|word| !word.is_empty() && !is_id(word))).join(" ")
}

#[test]
fn the_tutorial_leads_from_a_token_to_a_tick() {
    let mut repo = Repo::new();
    let (true, Some(hub)) = (lab(), Hub::start(&mut repo)) else {
        return;
    };
    let Some((origin, authority)) = hub.serve_tls(&repo) else {
        return;
    };
    // The API follows from this remote, as that of an Enterprise Server does.
    let url = format!("{origin}/acme/widgets.git");
    repo.git(&["remote", "set-url", "origin", &url]);
    repo.git(&[
        "config",
        &format!("url.{}.insteadOf", hub.bare.display()),
        &url,
    ]);
    repo.git(&["config", "user.name", "Test"]);
    repo.git(&["config", "user.email", "test@example.com"]);
    repo.workflow("ci", CI);
    repo.build(&[]).succeeds();
    repo.commit();
    repo.git(&["push", "-q", "origin", "main"]);
    repo.set_env("SSL_CERT_FILE", authority);
    repo.set_env("HOME", repo.root.join("home"));
    repo.prepend_path(Path::new(WF2SLURM).parent().unwrap());

    let pasted = repo.write("../pasted", &format!("{}\n", hub.token));
    let script = format!(
        "exec <{}\n{}",
        pasted.display(),
        blocks("docs/poll.md", "bash").concat()
    );
    let shown = repo.run("bash", &["-ec", &script]).succeeds().text();
    for line in blocks("docs/poll.md", "text").concat().lines() {
        assert!(
            without_ids(&shown).contains(&without_ids(line)),
            "{line:?} is missing from\n{shown}"
        );
    }
    let commit = repo.git(&["rev-parse", "HEAD"]);
    assert_eq!(
        hub.history(&commit, "slurm/ci", "state"),
        ["pending", "success"]
    );
}
