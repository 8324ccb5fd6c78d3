//! A server of packages and git repositories, and a user who knows no other.

use std::path::PathBuf;

use crate::support::{Repo, Running, program, wait_until};

const SCRIPT: &str = include_str!("index.py");

/// `python show.py MODULE...` stands for a job's tests.
const SHOW: &str = r#"
    import importlib, os, sys
    found = [f"{name}={importlib.import_module(name).VERSION}" for name in sys.argv[1:]]
    print(*found, file=open(os.environ["TRACE"], "a"))
"#;

pub struct Index {
    pub url: String,
    pub folder: PathBuf,
    /// The real interpreter, which needs no home as pyenv's stand-in does.
    pub python: PathBuf,
    server: Option<Running>,
}

impl Index {
    /// Steps find the server at `$SERVER`, and every job is offline.
    pub fn serve_to(repo: &mut Repo) -> Option<Self> {
        let ask = repo.run(
            program("python3")?,
            &["-c", "import sys; print(sys.executable)"],
        );
        let python = PathBuf::from(ask.succeeds().stdout.trim());
        let folder = repo.root.join("index");
        let mut serve = repo.command(&python);
        let server = Running::start(serve.args(["-c", SCRIPT]).arg(&folder).arg("serve"));
        wait_until("the index is up", || server.output().contains('\n'));
        let url = server.output().lines().next()?.to_owned();

        repo.write(repo.root.join("home/.bashrc"), "# Mine.\n");
        repo.set_env("HOME", repo.root.join("home"));
        repo.prepend_path(python.parent()?);
        repo.prepend_path(repo.root.join("bin"));
        repo.set_env("SERVER", &url);
        repo.set_env("PIP_INDEX_URL", format!("{url}/simple"));
        repo.set_env("UV_DEFAULT_INDEX", format!("{url}/simple"));
        for (name, value) in [
            ("PIP_CONFIG_FILE", "/dev/null"),
            ("PIP_FIND_LINKS", ""),
            ("UV_PYTHON_DOWNLOADS", "never"),
            ("CONDA_NUMBER_CHANNEL_NOTICES", "0"),
            ("CONDA_NOTIFY_OUTDATED_CONDA", "false"),
            ("CONDA_LOCAL_REPODATA_TTL", "0"),
        ] {
            repo.set_env(name, value);
        }
        repo.write("show.py", SHOW);
        repo.config("[defaults]\noffline = true\n");
        let server = Some(server);
        Some(Self {
            url,
            folder,
            python,
            server,
        })
    }

    /// The package is NAME, VERSION and what it needs.
    pub fn release(&self, repo: &Repo, package: &[&str]) {
        let folder = self.folder.to_str().expect("it is UTF-8");
        let arguments = [&["-c", SCRIPT, folder, "release"], package].concat();
        repo.run(&self.python, &arguments).succeeds();
    }

    /// Commits a file to the repository at `$SERVER/acme/NAME`, which git reads as plain files.
    pub fn commit(&self, repo: &Repo, name: &str, file: &str, text: &str) {
        let tree = repo.root.join(name);
        repo.write(tree.join(file), text);
        let git_dir = self.folder.join("acme").join(name);
        repo.write(git_dir.join("description"), "");
        let git_dir = format!("--git-dir={}", git_dir.display());
        let work_tree = format!("--work-tree={}", tree.display());
        for words in ["init -qb main", "add -A", "commit -qm Change", "repack -q"] {
            let words: Vec<_> = words.split(' ').collect();
            repo.git(&[&[git_dir.as_str(), &work_tree], &words[..]].concat());
        }
        repo.git(&[&git_dir, "prune-packed"]);
        repo.git(&[&git_dir, "update-server-info"]);
    }

    /// The files that were fetched since the last call.
    pub fn take_downloads(&self, repo: &Repo) -> String {
        let file = self.folder.join("downloads");
        let downloads = repo.read(&file);
        repo.write(file, "");
        downloads
    }

    pub fn stop(&mut self) {
        self.server = None;
    }
}
