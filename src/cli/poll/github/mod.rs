//! The calls of GitHub's REST API that `poll` makes.

mod client;
mod transport;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::http::Method;

use self::client::Client;
pub use self::client::{Failure, Memory};
use super::decide::events::Pull;
use super::decide::statuses::Status;
use super::decide::trust::Review;
use super::settings::Settings;

const PAGE_SIZE: usize = 100;

pub struct GitHub(Client);

impl GitHub {
    pub fn new(settings: &Settings, memory: Memory) -> Result<Self, String> {
        Client::new(settings, memory).map(Self)
    }

    pub fn memory(&mut self) -> &Memory {
        self.0.memory()
    }

    /// Whether this pass sends nothing more.
    pub fn has_stopped(&self) -> bool {
        self.0.has_stopped()
    }

    pub fn repository(&mut self) -> Result<Value, Failure> {
        Ok(self.0.get("")?.body)
    }

    /// From the oldest, so that a new one changes only the last page.
    pub fn open_pulls(&mut self) -> Result<Vec<Pull>, Failure> {
        read(
            &self
                .all_pages("/pulls?state=open&sort=created&direction=asc&")?
                .into(),
        )
    }

    /// Also as GitHub wrote it, for the payload. Asking makes GitHub work out the merge commit.
    pub fn pull(&mut self, number: u64) -> Result<(Pull, Value), Failure> {
        let whole = self.0.get(&format!("/pulls/{number}"))?.body;
        Ok((read(&whole)?, whole))
    }

    /// From the oldest.
    pub fn reviews(&mut self, number: u64) -> Result<Vec<Review>, Failure> {
        read(&self.all_pages(&format!("/pulls/{number}/reviews?"))?.into())
    }

    pub fn may_write(&mut self, login: &str) -> Result<bool, Failure> {
        let login = login.replace('[', "%5B").replace(']', "%5D");
        let answer = self.0.get(&format!("/collaborators/{login}/permission"))?;
        Ok(matches!(
            answer.body["permission"].as_str(),
            Some("admin" | "write")
        ))
    }

    pub fn post_status(
        &mut self,
        commit: &str,
        context: &str,
        status: &Status,
    ) -> Result<(), Failure> {
        let body =
            json!({"context": context, "state": status.state, "description": status.description});
        self.0
            .write(Method::POST, &format!("/statuses/{commit}"), &body)
            .map(drop)
    }

    /// Each with its context, from the newest.
    pub fn statuses(&mut self, commit: &str) -> Result<Vec<(String, Status)>, Failure> {
        let listed = self.all_pages(&format!("/commits/{commit}/statuses?"))?;
        let entry = |it: &Value| Some((it["context"].as_str()?.to_owned(), read(it).ok()?));
        Ok(listed.iter().filter_map(entry).collect())
    }

    /// The comment of the token's owner that starts with the marker. Anyone can write the marker.
    pub fn find_comment(&mut self, number: u64, marker: &str) -> Result<Option<u64>, Failure> {
        let mut comments = self.all_pages(&format!("/issues/{number}/comments?"))?;
        comments.retain(|it| {
            it["body"]
                .as_str()
                .is_some_and(|text| text.starts_with(marker))
        });
        if comments.is_empty() {
            return Ok(None);
        }
        let owner = self.0.get("/user")?.body;
        let own = comments.iter().find(|it| it["user"]["id"] == owner["id"]);
        Ok(own.and_then(|it| it["id"].as_u64()))
    }

    pub fn add_comment(&mut self, number: u64, text: &str) -> Result<u64, Failure> {
        let path = format!("/issues/{number}/comments");
        read(&self.0.write(Method::POST, &path, &json!({"body": text}))?["id"])
    }

    pub fn edit_comment(&mut self, id: u64, text: &str) -> Result<(), Failure> {
        let path = format!("/issues/comments/{id}");
        self.0
            .write(Method::PATCH, &path, &json!({"body": text}))
            .map(drop)
    }

    /// Pages are counted, since the link to the next can appear on one that is otherwise unchanged.
    fn all_pages(&mut self, query: &str) -> Result<Vec<Value>, Failure> {
        let mut items = Vec::new();
        for page in 1.. {
            let answer = self
                .0
                .get(&format!("{query}per_page={PAGE_SIZE}&page={page}"))?;
            let found: Vec<Value> = read(&answer.body)?;
            let is_last = found.is_empty() || (found.len() < PAGE_SIZE && !answer.names_next_page);
            items.extend(found);
            if is_last {
                break;
            }
        }
        Ok(items)
    }
}

fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Failure> {
    T::deserialize(value)
        .map_err(|error| Failure::ForNow(format!("cannot read GitHub's answer: {error}")))
}
