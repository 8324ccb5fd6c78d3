//! Runs and steers `tests/lab/github.py`.

use std::path::PathBuf;

use serde_json::{Value, json};
use ureq::Agent;

use crate::support::{Repo, Running, program, wait_until};

const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/github.py");

pub struct Hub {
    pub api: String,
    pub token: String,
    pub bare: PathBuf,
    _server: Running,
}

impl Hub {
    pub fn start(repo: &mut Repo) -> Option<Self> {
        let python = program("python3")?;
        for name in ["no_proxy", "NO_PROXY"] {
            repo.set_env(name, "127.0.0.1");
        }
        let bare = repo.root.join("github/acme/widgets.git");
        let server = Running::start(repo.command(python).arg(STAND_IN).arg(&bare));
        wait_until("the stand-in serves", || server.output().contains('\n'));
        let greeting = server.output();
        let (api, token) = greeting.trim().split_once(' ').unwrap_or_default();
        assert!(api.starts_with("http://127.0.0.1:"), "{greeting}");
        Some(Self {
            api: api.to_owned(),
            token: token.to_owned(),
            bare,
            _server: server,
        })
    }

    /// Calls one of the stand-in's controls.
    pub fn call(&self, control: &str, arguments: Value) -> Value {
        let agent: Agent = Agent::config_builder().proxy(None).build().into();
        let request = agent.post(self.api.replace("/api/v3", &format!("/lab/{control}")));
        let request = request.header("Authorization", format!("Bearer {}", self.token));
        let mut answer = request.send(arguments.to_string()).expect(control);
        serde_json::from_reader(answer.body_mut().as_reader()).expect("it answers in JSON")
    }

    /// The `requests`, `statuses` or `comments` so far.
    pub fn log(&self, kind: &str) -> Vec<Value> {
        self.call("log", json!({}))[kind]
            .as_array()
            .expect(kind)
            .clone()
    }

    /// The HTTP statuses of its answers so far.
    pub fn codes(&self) -> Vec<u64> {
        self.log("requests")
            .iter()
            .filter_map(|it| it["code"].as_u64())
            .collect()
    }

    /// One field of each status that a commit has had in a context.
    pub fn history(&self, commit: &str, context: &str, field: &str) -> Vec<String> {
        let statuses = self.log("statuses").into_iter();
        let own = statuses.filter(|it| it["sha"] == commit && it["context"] == context);
        own.filter_map(|it| Some(it[field].as_str()?.to_owned()))
            .collect()
    }

    /// Returns the origin at which it also speaks TLS, and the certificate of its authority.
    pub fn serve_tls(&self, repo: &Repo) -> Option<(String, PathBuf)> {
        const MAKE_CERTIFICATES: &str = r#"
            cd "$0"
            new() { openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "$@"; }
            new -subj /CN=authority -keyout authority.key -out authority.pem
            new -subj /CN=server -keyout server.key -out server.pem -CA authority.pem -CAkey authority.key \
              -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE
        "#;
        program("openssl")?;
        repo.run(
            "bash",
            &["-ec", MAKE_CERTIFICATES, &repo.root.to_string_lossy()],
        )
        .succeeds();
        let [certificate, key] = ["server.pem", "server.key"].map(|name| repo.root.join(name));
        let port =
            &self.call("serve_tls", json!({"certificate": certificate, "key": key}))["result"];
        Some((
            format!("https://127.0.0.1:{port}"),
            repo.root.join("authority.pem"),
        ))
    }
}
