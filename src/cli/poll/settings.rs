//! The config's `[github]`, completed from the checkout's `origin` and the environment.

use std::env;
use std::path::{Path, PathBuf};

use ureq::http::Uri;

use crate::cli::project::text;
use crate::cli::state::git;
use crate::site::GitHubSettings;

pub struct Settings {
    /// With no slash at its end.
    pub api: String,
    pub repository: String,
    pub token: Token,
    pub token_file: Option<PathBuf>,
    pub secrets: Option<PathBuf>,
    pub forks: bool,
    pub schedules: bool,
    pub comment: bool,
}

/// It has neither `Debug` nor `Display`, so that it cannot be printed by accident.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn reveal(&self) -> &str {
        &self.0
    }

    pub fn is_in(&self, text: &str) -> bool {
        text.contains(&self.0)
    }

    pub fn mask(&self, text: &str) -> String {
        text.replace(&self.0, "***")
    }
}

impl Settings {
    pub fn find(table: &GitHubSettings, checkout: &Path) -> Result<Self, String> {
        let url = git(checkout, &["config", "remote.origin.url"]).unwrap_or_default();
        let (api, repository) = api_and_repository(&url).unzip();
        let unknown =
            |key| format!("the remote `origin` is not on GitHub; set `{key}` under `[github]`");
        let api = table.api.clone().or(api).ok_or_else(|| unknown("api"))?;
        let repository = table.repository.clone().or(repository);
        let repository = repository.ok_or_else(|| unknown("repository"))?;
        check_api(&api)?;

        let token_file = table.token_file.as_deref().map(expand).transpose()?;
        let token = read_token(token_file.as_deref())?;
        let secrets = table.secrets.as_deref().map(expand).transpose()?;
        if let Some(file) = &secrets
            && token.is_in(&read("secrets", file)?)
        {
            let file = file.display();
            return Err(format!(
                "`{file}` holds the token, which no job may get; give jobs another"
            ));
        }
        Ok(Self {
            api: api.trim_end_matches('/').to_owned(),
            repository,
            token,
            token_file,
            secrets,
            forks: table.forks,
            schedules: table.schedules,
            comment: table.comment,
        })
    }
}

fn api_and_repository(url: &str) -> Option<(String, String)> {
    let (authority, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/')?,
        None => url.split_once(':')?,
    };
    let address = authority.rsplit('@').next()?;
    let host = address.split(':').next().filter(|it| !it.is_empty())?;
    let mut parts = path.trim_end_matches('/').rsplit('/');
    let (name, owner) = (parts.next()?, parts.next()?);
    let name = name.strip_suffix(".git").unwrap_or(name);

    let is_https = url.starts_with("https://");
    let is_ssh_alias =
        !url.starts_with("http") && (!host.contains('.') || host.starts_with("github.com-"));
    let api = if is_ssh_alias || host == "github.com" || host.ends_with(".github.com") {
        "https://api.github.com".to_owned()
    } else if host.ends_with(".ghe.com") {
        format!("https://api.{host}")
    } else {
        format!("https://{}/api/v3", if is_https { address } else { host })
    };
    Some((api, format!("{owner}/{name}")))
}

fn check_api(api: &str) -> Result<(), String> {
    let uri: Uri = api.parse().unwrap_or_default();
    match (uri.scheme_str(), uri.host()) {
        _ if api.contains('@') => {
            Err("`api` under `[github]` must hold no user or password".into())
        }
        (Some("https"), Some(_)) | (Some("http"), Some("127.0.0.1" | "localhost" | "[::1]")) => {
            Ok(())
        }
        _ => Err(format!(
            "the token is sent only over TLS, so `{api}` must start with https://"
        )),
    }
}

fn read_token(file: Option<&Path>) -> Result<Token, String> {
    let (text, place) = match file {
        Some(file) => (read("token-file", file)?, format!("`{}`", file.display())),
        None => {
            let missing = "there is no token; set `token-file` under `[github]`, or GITHUB_TOKEN";
            (
                env::var("GITHUB_TOKEN").map_err(|_| missing)?,
                "GITHUB_TOKEN".to_owned(),
            )
        }
    };
    let token = text.trim();
    if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(format!("{place} must hold the token, and nothing else"));
    }
    Ok(Token(token.to_owned()))
}

fn read(key: &str, file: &Path) -> Result<String, String> {
    let text = text::read(file).and_then(|text| text.ok_or("there is no such file".to_owned()));
    text.map_err(|cause| {
        format!(
            "cannot read `{}`, the config's `{key}`: {cause}",
            file.display()
        )
    })
}

/// The path starts with `/`, `~/` or a variable.
fn expand(path: &str) -> Result<PathBuf, String> {
    let (first, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
    let variable = match first {
        "" => return Ok(path.into()),
        "~" => "HOME",
        _ => first.trim_matches(['$', '{', '}']),
    };
    let mut whole = env::var_os(variable)
        .filter(|value| !value.is_empty())
        .ok_or(format!(
            "the config names `{path}`, but {variable} is not set"
        ))?;
    whole.push(rest);
    std::path::absolute(whole).map_err(|error| format!("cannot find `{path}`: {error}"))
}

#[cfg(test)]
mod tests {
    use super::{api_and_repository, check_api};

    #[test]
    fn the_api_follows_from_the_remote() {
        let public = Some("https://api.github.com");
        for (url, api) in [
            ("https://github.com/acme/widgets.git", public),
            ("https://me:word@github.com/acme/widgets/", public),
            ("git@github.com:acme/widgets.git", public),
            ("ssh://git@ssh.github.com:443/acme/widgets", public),
            ("work:acme/widgets", public),
            ("git@github.com-work:acme/widgets", public),
            ("https://code/acme/widgets", Some("https://code/api/v3")),
            (
                "git@github.com.example:acme/widgets",
                Some("https://github.com.example/api/v3"),
            ),
            (
                "https://git.example:8443/acme/widgets",
                Some("https://git.example:8443/api/v3"),
            ),
            (
                "ssh://git.example:2222/acme/widgets",
                Some("https://git.example/api/v3"),
            ),
            (
                "https://acme.ghe.com/acme/widgets",
                Some("https://api.acme.ghe.com"),
            ),
            ("file:///srv/acme/widgets.git", None),
            ("/srv/acme/widgets.git", None),
            ("", None),
        ] {
            let wanted = api.map(|api| (api.to_owned(), "acme/widgets".to_owned()));
            assert_eq!(api_and_repository(url), wanted, "{url}");
        }
    }

    #[test]
    fn the_token_leaves_the_machine_only_over_tls() {
        for (api, is_allowed) in [
            ("https://git.example/api/v3", true),
            ("http://127.0.0.1:8080", true),
            ("http://git.example/api/v3", false),
            ("http://localhost.example", false),
            ("http://localhost@git.example", false),
            ("git.example", false),
        ] {
            assert_eq!(check_api(api).is_ok(), is_allowed, "{api}");
        }
    }
}
