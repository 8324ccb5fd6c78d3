//! Runs the awk evaluator, under both mawk and gawk.

use std::io::{ErrorKind, Seek, Write};
use std::process::Command;

use crate::expr::{Object, Value};
use crate::testing::skip;

const PROGRAM: &str = concat!(
    include_str!("../../../templates/runtime/expr/value.awk"),
    include_str!("../../../templates/runtime/expr/json.awk"),
    include_str!("../../../templates/runtime/expr/parse.awk"),
    include_str!("../../../templates/runtime/expr/evaluate.awk"),
    include_str!("../../../templates/runtime/expr/functions.awk"),
    include_str!("../../../templates/runtime/expr/main.awk"),
    include_str!("../../../templates/driver/matrix.awk"),
);

#[derive(Debug, PartialEq)]
pub struct Answer {
    pub status: i32,
    pub output: String,
}

impl Answer {
    /// What follows the line with the type, or else the message of an error.
    pub fn body(&self) -> Result<&str, &str> {
        let output = self.output.strip_suffix('\n').unwrap();
        match self.status {
            0 => Ok(output.split_once('\n').unwrap().1),
            _ => Err(output),
        }
    }

    /// The result in the mode `value`.
    pub fn value(&self) -> Option<Value> {
        self.body().ok().map(|json| Value::from_json(json).unwrap())
    }
}

/// `head` is the kind, and `tail` is the taint, parent and key.
pub fn record(head: &str, tail: &str, body: &str) -> String {
    format!("{head} {} {tail}\n{body}\n", body.len())
}

pub fn records(contexts: &Object) -> String {
    let context =
        |(name, value): (_, &Value)| record("json", &format!("0 - {name}"), &value.to_json());
    contexts.iter().map(context).collect()
}

/// One answer from each awk that is installed.
pub fn ask(records: &str, mode: &str, expression: &str) -> Vec<Answer> {
    let input = format!("{records}{}", record(mode, "0 - -", expression));
    ["mawk", "gawk"]
        .iter()
        .filter_map(|awk| run(awk, &input))
        .collect()
}

fn run(awk: &str, input: &str) -> Option<Answer> {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    let output = match Command::new(awk)
        .arg(PROGRAM)
        .env("LC_ALL", "C")
        .env_remove("LD_LIBRARY_PATH")
        .stdin(stdin)
        .output()
    {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            skip(&format!("{awk} is not installed"));
            return None;
        }
        output => output.unwrap(),
    };
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "",
        "{awk} on {input:.500}"
    );
    Some(Answer {
        status: output.status.code().unwrap(),
        output: String::from_utf8(output.stdout).unwrap(),
    })
}
