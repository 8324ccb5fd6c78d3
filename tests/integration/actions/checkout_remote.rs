//! `actions/checkout` of other repositories, through mirrors and stand-ins for a server.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use super::{build_steps, commit_file, fails_with, passes};
use crate::support::{Repo, program};

/// A repository whose file `version` says `stable` on the branch of that name, and `new` on `main`.
fn kernels() -> Repo {
    let other = Repo::new();
    commit_file(&other, "version", "stable\n");
    other.git(&["branch", "stable"]);
    commit_file(&other, "version", "new\n");
    other
}

#[test]
fn a_mirror_is_a_path_or_a_url() {
    let (repo, other) = (Repo::new(), kernels());
    let place = other.dir.display();
    repo.config(&format!(
        "[repositories]\n'acme/kernels' = '{place}'\n'acme/served' = 'file://{place}'"
    ));
    build_steps(
        &repo,
        r#"
        - { uses: actions/checkout@v4, with: { path: a, repository: Acme/Kernels } }
        - { uses: actions/checkout@v4, with: { path: b, repository: acme/kernels, ref: stable } }
        - { uses: actions/checkout@v4, with: { path: c, repository: acme/served, fetch-depth: 0 } }
        - { uses: actions/checkout@v4, with: { path: d, repository: acme/served, ref: stable } }
        - run: |
            for folder in *; do
              echo $(cat $folder/version; git -C $folder branch -r; git -C $folder remote get-url origin)
            done >>"$TRACE"
        "#,
    );
    let expected = [
        "new origin/main https://github.com/Acme/Kernels",
        "stable origin/stable https://github.com/acme/kernels",
        "new origin/main origin/stable https://github.com/acme/served",
        "stable origin/stable https://github.com/acme/served",
    ];
    assert_eq!(passes(&repo, &[]), expected);
}

#[test]
fn submodules_come_from_the_users_repository_or_a_mirror() {
    let (repo, middle, inner) = (Repo::new(), kernels(), kernels());
    let add = |to: &Repo, from: &Repo, name: &str| {
        let place = from.dir.to_string_lossy();
        to.git(&[
            "-c",
            "protocol.file.allow=always",
            "submodule",
            "add",
            &place,
            name,
        ]);
        let (key, url) = (
            format!("submodule.{name}.url"),
            format!("https://git.invalid/acme/{name}.git"),
        );
        to.git(&["config", "-f", ".gitmodules", &key, &url]);
        to.commit();
    };
    add(&middle, &inner, "inner");
    add(&repo, &middle, "middle");
    commit_file(&inner, "version", "newer than the pinned commit\n");
    repo.config(&format!(
        "[repositories]\n'acme/inner' = '{}'",
        inner.dir.display()
    ));
    build_steps(
        &repo,
        r#"
        - { uses: actions/checkout@v4, with: { path: a, submodules: true } }
        - { uses: actions/checkout@v4, with: { path: b, submodules: recursive } }
        - run: grep -r --include=version . a b | sort >>"$TRACE"
        "#,
    );
    let expected = [
        "a/middle/version:new",
        "b/middle/inner/version:new",
        "b/middle/version:new",
    ];
    assert_eq!(passes(&repo, &[]), expected);
}

#[test]
fn a_token_reaches_the_server_and_no_command_line() {
    let server = TcpListener::bind("127.0.0.1:0").expect("a free port");
    let address = server.local_addr().expect("it is bound");
    let request = thread::spawn(move || {
        let (mut stream, _) = server.accept().expect("git connects");
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let _ = stream.write_all(b"HTTP/1.0 404 Not Found\r\n\r\n");
        head
    });
    let Some(git) = program("git") else { return };
    let mut repo = Repo::new();
    repo.set_env("SECRET_TOKEN", "opensesame");
    repo.set_env("no_proxy", "127.0.0.1");
    repo.stand_in(
        "git",
        &format!(r#"echo "$*" >>"$TRACE"; exec {} "$@""#, git.display()),
    );
    build_steps(
        &repo,
        &format!(
            r#"
            - uses: actions/checkout@v4
              with:
                repository: acme/private
                github-server-url: http://{address}
                token: ${{{{ secrets.TOKEN }}}}
            "#
        ),
    );
    fails_with(&repo, "name a mirror in the config's [repositories]");

    let basic = "eC1hY2Nlc3MtdG9rZW46b3BlbnNlc2FtZQ==";
    let head = request.join().expect("the server answers");
    assert!(
        head.contains(&format!("AUTHORIZATION: basic {basic}")),
        "{head:?}"
    );
    let root = repo.root.to_string_lossy();
    repo.run("grep", &["-r", "-e", basic, "-e", "opensesame", &root])
        .exits(1);
}

#[test]
fn an_ssh_key_serves_later_steps_and_ends_with_the_job() {
    let (mut repo, other) = (Repo::named("with space"), kernels());
    repo.set_env("SECRET_KEY", "private-key-text");
    repo.set_env("SERVED", &other.dir);
    repo.stand_in(
        "ssh",
        r#"
        [[ $1 == -i && $(<"$2") == private-key-text && $(stat -c %a "$2") == 600 ]] || exit 255
        [[ $* == *" git@github.com git-upload-pack 'acme/kernels.git'" ]] || exit 255
        exec git upload-pack "$SERVED"
        "#,
    );
    build_steps(
        &repo,
        r#"
        - uses: actions/checkout@v4
          with: { repository: acme/kernels, ssh-key: "${{ secrets.KEY }}" }
        - run: git fetch origin stable && git show HEAD:version FETCH_HEAD:version >>"$TRACE"
        - uses: actions/checkout@v4
          with: { repository: acme/kernels, ssh-key: "${{ secrets.KEY }}", persist-credentials: false }
        - run: git fetch origin stable || echo refused >>"$TRACE"
        "#,
    );
    assert_eq!(passes(&repo, &[]), ["new", "stable", "refused"]);
    let state = repo.state();
    repo.run(
        "grep",
        &["-r", "private-key-text", &state.to_string_lossy()],
    )
    .exits(1);
}
