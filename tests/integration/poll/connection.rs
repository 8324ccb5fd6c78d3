//! The token, certificates and proxies.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;

use super::team::{CI, Team};

#[test]
fn a_token_file_may_be_saved_in_any_way_and_doctor_tries_it() {
    let Some(mut team) = Team::new(CI, "token-file = '${KEYS}/token'") else {
        return;
    };
    team.repo.set_env("KEYS", team.repo.root.clone());
    team.poll()
        .exits(1)
        .says("the config's `token-file`: there is no such file");

    team.repo.write("../token", "test-token-expired\n");
    team.start(&["doctor"])
        .wait()
        .exits(1)
        .says("GitHub refuses the token");
    team.repo
        .write("../token", &format!("\u{FEFF}{} \r\n", team.hub.token));
    team.poll().succeeds();

    team.repo
        .entries("SECRETS", &[("GITHUB_TOKEN", &team.hub.token)]);
    team.poll()
        .exits(1)
        .says("holds the token")
        .never_says(&team.hub.token);
}

#[test]
fn a_server_is_trusted_only_with_a_certificate_and_is_reached_through_the_proxy() {
    let Some(mut team) = Team::new(CI, "") else {
        return;
    };
    let Some((origin, authority)) = team.hub.serve_tls(&team.repo) else {
        return;
    };
    let config = team
        .repo
        .read("wf2slurm.toml")
        .replace(&team.hub.api, &format!("{origin}/api/v3"));
    team.repo
        .write(team.checkout.join("wf2slurm.toml"), &config);
    team.poll().exits(1).says("certificate");
    assert!(team.hub.codes().is_empty());
    team.repo.set_env("CURL_CA_BUNDLE", authority);

    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    team.repo.set_env(
        "https_proxy",
        format!("http://{}", proxy.local_addr().unwrap()),
    );
    team.poll().succeeds();
    for name in ["no_proxy", "NO_PROXY"] {
        team.repo.set_env(name, "elsewhere.invalid");
    }
    let asked =
        std::thread::spawn(move || BufReader::new(proxy.accept().unwrap().0).lines().next());
    team.poll().exits(1).says("cannot reach");
    let line = asked.join().unwrap().unwrap().unwrap();
    assert!(
        line.starts_with(&origin.replace("https://", "CONNECT ")),
        "{line}"
    );
}
