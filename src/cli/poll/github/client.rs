//! One request at a time, within GitHub's limits, and with the token going nowhere else.

use std::collections::{BTreeMap, BTreeSet};
use std::thread::sleep;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Method, Request, Response, Uri};

use super::transport;
use crate::cli::poll::decide::fingerprint;
use crate::cli::poll::decide::limits::{Refusal, seconds_to_wait};
use crate::cli::poll::now;
use crate::cli::poll::settings::{Settings, Token};

const API_VERSION: &str = "2022-11-28";
const MOST_REDIRECTS: usize = 5;
/// After this many in one pass, GitHub is taken to be down.
const MOST_SERVER_ERRORS: u32 = 3;
/// GitHub wants a second between many writes.
const WRITES_WITHOUT_PAUSE: u32 = 10;
/// Repeated tries with a bad token lock out the good ones of its owner.
const SECONDS_BETWEEN_BAD_TOKENS: u64 = 15 * 60;
const BAD_TOKEN: &str = "GitHub refuses the token (401); it is wrong, expired or revoked";

/// What must outlive a pass. Losing it costs requests, and nothing else.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// By URL.
    answers: BTreeMap<String, Answer>,
    /// From a renamed repository's URL to its new one.
    moved: BTreeMap<String, String>,
    limited_until: u64,
    limits_in_a_row: u32,
    /// A fingerprint of the token, and when it was refused.
    bad_token: Option<(u64, u64)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Answer {
    etag: String,
    pub body: Value,
    pub names_next_page: bool,
}

#[derive(Clone)]
pub enum Failure {
    /// Asking again would give the same status.
    Refused(u16, String),
    /// A later pass may succeed.
    ForNow(String),
}

impl From<Failure> for String {
    fn from(failure: Failure) -> Self {
        let (Failure::Refused(_, text) | Failure::ForNow(text)) = failure;
        text
    }
}

pub struct Client {
    agent: Agent,
    token: Token,
    api: String,
    repository_url: String,
    memory: Memory,
    asked: BTreeSet<String>,
    /// Why this pass sends nothing more.
    stop: Option<String>,
    server_errors: u32,
    writes: u32,
}

impl Client {
    pub fn new(settings: &Settings, memory: Memory) -> Result<Self, String> {
        let api: Uri = settings.api.parse().unwrap_or_default();
        let is_known_bad = memory.bad_token.is_some_and(|(token, time)| {
            token == fingerprint(settings.token.reveal())
                && now() < time + SECONDS_BETWEEN_BAD_TOKENS
        });
        let stop = match now() < memory.limited_until {
            true => Some(limited(memory.limited_until)),
            false => is_known_bad.then(|| BAD_TOKEN.to_owned()),
        };
        Ok(Self {
            agent: transport::agent(&api)?,
            token: settings.token.clone(),
            api: settings.api.clone(),
            repository_url: format!("{}/repos/{}", settings.api, settings.repository),
            memory,
            asked: BTreeSet::new(),
            stop,
            server_errors: 0,
            writes: 0,
        })
    }

    pub fn memory(&mut self) -> &Memory {
        if self.stop.is_none() && self.server_errors == 0 {
            self.memory
                .answers
                .retain(|url, _| self.asked.contains(url));
        }
        &self.memory
    }

    pub fn has_stopped(&self) -> bool {
        self.stop.is_some()
    }

    /// The path is under the repository's URL, or under the API's if it is `/user`.
    pub fn get(&mut self, path: &str) -> Result<Answer, Failure> {
        self.send(Method::GET, path, None)
    }

    pub fn write(&mut self, method: Method, path: &str, body: &Value) -> Result<Value, Failure> {
        self.writes += 1;
        if self.writes > WRITES_WITHOUT_PAUSE && self.stop.is_none() {
            sleep(Duration::from_secs(1));
        }
        Ok(self.send(method, path, Some(body))?.body)
    }

    fn send(
        &mut self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<Answer, Failure> {
        if let Some(reason) = &self.stop {
            return Err(Failure::ForNow(reason.clone()));
        }
        let base = match path {
            "/user" => &self.api,
            _ => self
                .memory
                .moved
                .get(&self.repository_url)
                .unwrap_or(&self.repository_url),
        };
        let mut url = format!("{base}{path}");
        for _ in 0..MOST_REDIRECTS {
            let response = self
                .exchange(&method, &url, body)
                .map_err(|error| self.give_up(format!("cannot reach {}: {error}", self.api)))?;
            let status = response.status().as_u16();
            if !matches!(status, 301 | 302 | 307 | 308) {
                return self.interpret(&method, url, &response);
            }
            url = header(response.headers(), "location")
                .unwrap_or_default()
                .to_owned();
            if !is_same_origin(&self.api, &url) {
                let text = format!(
                    "{} redirects to another server, which does not get the token",
                    self.api
                );
                return Err(self.give_up(text));
            }
            if let Some(new) = url
                .strip_suffix(path)
                .filter(|_| status == 301 && path != "/user")
            {
                self.memory
                    .moved
                    .insert(self.repository_url.clone(), new.to_owned());
            }
        }
        Err(self.give_up(format!("{} redirects in a circle", self.api)))
    }

    fn exchange(
        &self,
        method: &Method,
        url: &str,
        body: Option<&Value>,
    ) -> Result<Response<String>, ureq::Error> {
        let mut request = Request::builder()
            .method(method)
            .uri(url)
            .header("Accept", "application/vnd.github+json")
            .header("X-GitHub-Api-Version", API_VERSION)
            .header("Authorization", format!("Bearer {}", self.token.reveal()));
        let response = match body {
            Some(body) => {
                let request = request.header("Content-Type", "application/json");
                self.agent
                    .run(request.body(self.token.mask(&body.to_string()))?)?
            }
            None => {
                if let Some(known) = self.memory.answers.get(url) {
                    request = request.header("If-None-Match", &known.etag);
                }
                self.agent.run(request.body(())?)?
            }
        };
        let (head, mut body) = response.into_parts();
        let text = body.with_config().limit(64 << 20).read_to_string()?;
        Ok(Response::from_parts(head, text))
    }

    fn interpret(
        &mut self,
        method: &Method,
        url: String,
        response: &Response<String>,
    ) -> Result<Answer, Failure> {
        let (status, headers) = (response.status().as_u16(), response.headers());
        let body: Option<Value> = serde_json::from_str(response.body()).ok();
        let body = match (status, body, self.memory.answers.get(&url)) {
            (304, _, Some(known)) => known.body.clone(),
            (200..300, Some(body), _) => body,
            (_, body, _) => {
                let request = format!("{method} {}", url.split('?').next().unwrap_or_default());
                return Err(self.failure(&request, status, headers, &body.unwrap_or_default()));
            }
        };
        let answer = Answer {
            etag: header(headers, "etag").unwrap_or_default().to_owned(),
            names_next_page: header(headers, "link").is_some_and(|it| it.contains("rel=\"next\"")),
            body,
        };
        self.memory.bad_token = None;
        if method != Method::GET {
            // Reads may go on while writes are limited, so they prove nothing.
            self.memory.limits_in_a_row = 0;
        } else if !answer.etag.is_empty() {
            self.memory.answers.insert(url.clone(), answer.clone());
        }
        self.asked.insert(url);
        Ok(answer)
    }

    fn failure(
        &mut self,
        request: &str,
        status: u16,
        headers: &HeaderMap,
        body: &Value,
    ) -> Failure {
        let number = |name| header(headers, name)?.parse().ok();
        let message = body["message"].as_str().unwrap_or("no reason given");
        let refusal = Refusal {
            status,
            message,
            retry_after: number("retry-after"),
            remaining: number("x-ratelimit-remaining"),
            reset: number("x-ratelimit-reset"),
        };
        if let Some(seconds) = seconds_to_wait(&refusal, now(), self.memory.limits_in_a_row) {
            self.memory.limited_until = now() + seconds;
            self.memory.limits_in_a_row += 1;
            return self.give_up(limited(self.memory.limited_until));
        }

        let text = format!("GitHub answers {status} to {request}: {message}");
        match status {
            401 => {
                self.memory.bad_token = Some((fingerprint(self.token.reveal()), now()));
                self.give_up(BAD_TOKEN.to_owned())
            }
            403 | 404 => Failure::Refused(status, text + "; the token may lack access"),
            400..500 if status != 408 => Failure::Refused(status, text),
            _ => {
                self.server_errors += 1;
                match self.server_errors < MOST_SERVER_ERRORS {
                    true => Failure::ForNow(text),
                    false => self.give_up(text),
                }
            }
        }
    }

    fn give_up(&mut self, reason: String) -> Failure {
        self.stop = Some(reason.clone());
        Failure::ForNow(reason)
    }
}

fn limited(until: u64) -> String {
    let until = humantime::format_rfc3339(std::time::UNIX_EPOCH + Duration::from_secs(until));
    format!("GitHub's rate limit is reached, so passes ask it nothing until {until}")
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn is_same_origin(api: &str, url: &str) -> bool {
    let origin = |text: &str| {
        let uri: Uri = text.parse().ok()?;
        Some((uri.scheme()?.clone(), uri.authority()?.clone()))
    };
    origin(url).is_some() && origin(url) == origin(api)
}

#[cfg(test)]
mod tests {
    use super::is_same_origin;

    #[test]
    fn a_redirect_is_followed_only_within_the_api() {
        for (url, is_followed) in [
            ("https://git.example/api/v3/repositories/1", true),
            ("http://git.example/api/v3/repositories/1", false),
            ("https://git.example:8443/", false),
            ("https://git.example.other.example/", false),
            ("https://git.example@other.example/", false),
            ("//other.example/", false),
            ("", false),
        ] {
            assert_eq!(
                is_same_origin("https://git.example/api/v3", url),
                is_followed,
                "{url}"
            );
        }
    }
}
