use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::comment::comments;
use super::events::{self, Commit, Pull, SKIP_MARKS, Table};
use super::limits::{Refusal, seconds_to_wait};
use super::outcome::{Ending, LegOutcome, Outcome};
use super::statuses::{Verdict, due, forget};
use super::trust::{self, Review, Trust};
use crate::cli::poll::ledger::{Entry, Fate, Ledger, Source, Subject};

fn pull(author: &str, branch: &str, repo: Value) -> Pull {
    let head = json!({"sha": "head", "ref": branch, "repo": repo});
    let base = json!({"sha": "base", "ref": "main", "repo": {"id": 1}});
    let pull = json!({"number": 7, "state": "open", "user": {"login": author}, "head": head, "base": base});
    serde_json::from_value(pull).unwrap()
}

#[test]
fn only_the_repositorys_own_branches_get_secrets() {
    let fork = json!({"id": 2, "owner": {"login": "owner"}});
    for (author, branch, repo, wanted) in [
        (
            "owner",
            "fix",
            json!({"id": 1, "fork": true}),
            (false, Trust::Full, None),
        ),
        (
            "bot",
            "dependabot/pip/x",
            json!({"id": 1}),
            (false, Trust::NoSecrets, None),
        ),
        (
            "owner",
            "fix",
            fork.clone(),
            (true, Trust::NoSecrets, Some("owner")),
        ),
        ("other", "fix", fork, (true, Trust::NoSecrets, None)),
        ("owner", "fix", Value::Null, (true, Trust::NoSecrets, None)),
    ] {
        let pull = pull(author, branch, repo);
        let found = (
            trust::is_fork(&pull),
            trust::trust_in_pull(&pull),
            trust::owning_author(&pull),
        );
        assert_eq!(found, wanted, "{author} {branch}");
    }
}

#[test]
fn an_approval_counts_if_it_is_new_of_this_head_and_its_authors_last_word() {
    // The review with the id 0 existed before the head was seen.
    for (history, wanted) in [
        ("1 a APPROVED head", "a"),
        ("0 a APPROVED head", ""),
        ("0 a APPROVED head, 1 a APPROVED head", "a"),
        ("1 a APPROVED old", ""),
        ("1 a APPROVED -", ""),
        ("1 - APPROVED head", ""),
        ("1 a DISMISSED head", ""),
        ("1 a COMMENTED head", ""),
        ("1 a APPROVED head, 2 a COMMENTED head", "a"),
        ("1 a APPROVED head, 2 a CHANGES_REQUESTED head", ""),
        ("1 a APPROVED head, 2 a DISMISSED head", ""),
        ("1 a CHANGES_REQUESTED head, 2 b APPROVED head", "b"),
    ] {
        let review = |row: &str| {
            let words: Vec<_> = row
                .split(' ')
                .map(|it| (it != "-").then(|| it.to_owned()))
                .collect();
            Review {
                id: row[..1].parse().unwrap(),
                user: words[1].clone().map(|login| events::User { login }),
                state: words[2].clone().unwrap(),
                commit_id: words[3].clone(),
            }
        };
        let reviews: Vec<Review> = history.split(", ").map(review).collect();
        let found = trust::approvals(&reviews, "head", &BTreeSet::from([0]));
        assert_eq!(
            String::from_iter(found.iter().map(|it| it.1)),
            wanted,
            "{history}"
        );
    }
}

#[test]
fn a_fork_inherits_nothing_that_looks_like_a_credential() {
    for (name, own, fork) in [
        ("PATH", true, true),
        ("SLURM_CONF", true, true),
        ("VAR_SIZE", true, true),
        ("TOKENIZERS_PARALLELISM", true, true),
        ("HF_TOKEN", true, false),
        ("WANDB_API_KEY", true, false),
        ("SSH_AUTH_SOCK", true, false),
        ("SECRET_WORD", false, false),
        ("GITHUB_TOKEN", false, false),
        ("GH_TOKEN", false, false),
        ("GITHUB_ACTIONS", false, false),
    ] {
        let found = [Trust::Full, Trust::NoSecrets].map(|it| trust::may_inherit(name, it));
        assert_eq!(found, [own, fork], "{name}");
    }
}

#[test]
fn only_a_merge_of_the_allowed_head_is_tested() {
    let pull = pull("owner", "fix", json!({"id": 2}));
    for (allowed, merge, is_tested) in [
        ("head", "merge base head", true),
        ("head", "merge base older", false),
        ("head", "merge head other", false),
        ("head", "merge base head third", false),
        ("head", "head base", false),
        ("older", "merge base older", false),
    ] {
        let head = events::new_head(None, allowed, false).unwrap();
        let ids: Vec<String> = merge.split(' ').map(str::to_owned).collect();
        let event = events::pull_request(&pull, &json!({}), &head, &ids);
        let found = event.map(|it| (it.commit, it.subject.head, it.trust));
        let wanted = ("merge".to_owned(), "head".to_owned(), Trust::NoSecrets);
        assert_eq!(found, is_tested.then_some(wanted), "{allowed}: {merge}");
    }
}

#[test]
fn a_new_head_forgets_what_was_known_of_the_old() {
    let mut old = events::new_head(None, "one", true).unwrap();
    assert_eq!(old.action.as_deref(), Some("reopened"));
    old.spent_reviews = Some(BTreeSet::new());
    assert_eq!(events::new_head(Some(&old), "one", false), None);
    let new = events::new_head(Some(&old), "two", false).unwrap();
    let found = (
        new.action.as_deref(),
        new.before.as_deref(),
        new.spent_reviews.clone(),
    );
    assert_eq!(found, (Some("synchronize"), Some("one"), None));
}

#[test]
fn an_event_is_the_move_of_a_ref() {
    let refs = |pairs: [(&str, &str); 3]| {
        BTreeMap::from(pairs.map(|(name, id)| (name.to_owned(), id.to_owned())))
    };
    let old = refs([("gone", "1"), ("same", "1"), ("back", "2")]);
    let new = refs([("new", "1"), ("same", "1"), ("back", "1")]);
    let found = Vec::from_iter(
        events::moves(&old, &new)
            .iter()
            .map(|it| (it.name, it.before)),
    );
    assert_eq!(found, [("back", Some("2")), ("new", None)]);
}

#[test]
fn the_marks_that_skip_ci_are_the_drivers() {
    let driver = include_str!("../../../../templates/driver/dispatch.sh");
    assert!(driver.contains(&format!(
        r"'\[({})\]|skip-checks: ?true$'",
        SKIP_MARKS.join("|")
    )));
    for (message, skips) in [
        ("Fix [Skip CI]", true),
        ("Fix\n\nskip-checks: true\n", true),
        ("Skip CI", false),
    ] {
        let commit = Commit::read(&("-\n".repeat(7) + message)).unwrap();
        assert_eq!(commit.skips_ci(), skips, "{message}");
    }
}

#[test]
fn workflows_that_share_a_schedule_share_its_event() {
    let text = "event pull_request_target\nschedule '0 * * * *' \\\n  '0 * * * *'\nschedule '0 9 * * *' '0 9 * * *'\n";
    let tables = [Table::read("one", text), Table::read("two", text)];
    assert!(!tables[0].has_pull_request);
    let due = events::schedules(&tables, "head", 0, 3 * 3600);
    assert_eq!(
        Vec::from_iter(due.iter().map(|it| &it.payload["schedule"])),
        ["0 * * * *"]
    );
}

#[test]
fn a_limit_is_waited_out_as_github_asks() {
    for (status, message, retry_after, remaining, earlier, wanted) in [
        (429, "", Some(7), 0, 0, Some(8)),
        (403, "", None, 0, 0, Some(501)),
        (403, "A secondary rate limit", None, 9, 0, Some(61)),
        (429, "", None, 9, 2, Some(241)),
        (429, "", None, 9, 99, Some(3601)),
        (403, "Resource not accessible", None, 9, 0, None),
        (404, "", None, 0, 0, None),
    ] {
        let refusal = Refusal {
            status,
            message,
            retry_after,
            remaining: Some(remaining),
            reset: Some(1500),
        };
        assert_eq!(
            seconds_to_wait(&refusal, 1000, earlier),
            wanted,
            "{status} {message}"
        );
    }
}

fn entry(number: u64, fate: Fate) -> Entry {
    let subject = Subject {
        source: Source::Pull(number),
        head: "head".to_owned(),
    };
    Entry {
        subject,
        workflow: "ci".to_owned(),
        time: 0,
        fate,
    }
}

fn run(ending: Ending, text: &str) -> Fate {
    let (title, step) = (text.to_owned(), Some(text.to_owned()));
    let legs = vec![LegOutcome {
        job: "test".to_owned(),
        title,
        ending,
        tail: step.clone(),
        step,
        reason: None,
    }];
    Fate::Run(Outcome {
        id: 1,
        attempt: 1,
        ending,
        legs,
    })
}

/// Posts what is due, and returns the states that the workflow's context went through.
fn post(ledger: &mut Ledger) -> Vec<Verdict> {
    let mut states = Vec::new();
    for post in due(ledger) {
        states.extend((post.context == "slurm/ci").then_some(post.status.state));
        ledger
            .posted
            .entry(post.commit)
            .or_default()
            .insert(post.context, post.status);
    }
    states
}

#[test]
fn a_commit_shows_the_worst_of_the_latest_result_for_each_ref() {
    use Verdict::{Error, Failure, Pending, Success};
    let mut ledger = Ledger::default();
    for (step, (source, fate, posted)) in [
        (1, run(Ending::Passed, "a"), &[Pending, Success][..]),
        (2, Fate::Waits, &[]),
        (2, run(Ending::Unfinished, "a"), &[Pending]),
        (2, run(Ending::Failed, "a"), &[Failure]),
        (1, run(Ending::Cancelled, "a"), &[]),
        (2, run(Ending::Skipped, "a"), &[Error]),
        (1, run(Ending::Passed, "a"), &[Success]),
    ]
    .into_iter()
    .enumerate()
    {
        ledger.entries.push(entry(source, fate));
        assert_eq!(post(&mut ledger), posted, "step {step}");
        assert_eq!(due(&ledger), []);
    }
}

#[test]
fn a_success_waits_for_what_is_still_to_start_on_its_commit() {
    use Verdict::{Failure, Pending, Success};
    let unmerged = events::new_head(None, "head", false).unwrap();
    let mut unapproved = unmerged.clone();
    unapproved.spent_reviews = Some(BTreeSet::new());
    for (head, ending, posted) in [
        (&unmerged, Ending::Passed, &[Pending][..]),
        (&unmerged, Ending::Failed, &[Pending, Failure]),
        (&unapproved, Ending::Passed, &[Pending, Success]),
    ] {
        let mut ledger = Ledger {
            pulls: Some(BTreeMap::from([(2, head.clone())])),
            entries: vec![entry(1, run(ending, "a"))],
            ..Ledger::default()
        };
        assert_eq!(post(&mut ledger), posted);
    }

    let tables = [Table::read("ci", "schedule '0 * * * *'")];
    let mut ledger = Ledger {
        queue: events::schedules(&tables, "head", 0, 3600),
        entries: vec![entry(1, run(Ending::Passed, "a"))],
        ..Ledger::default()
    };
    assert_eq!(post(&mut ledger), [Pending]);
    ledger.queue.clear();
    assert_eq!(post(&mut ledger), [Success]);
}

#[test]
fn a_success_says_that_something_was_left_out() {
    let mut fate = run(Ending::LeftOut, "mac");
    if let Fate::Run(outcome) = &mut fate {
        outcome.ending = Ending::Passed;
    }
    let ledger = Ledger {
        entries: vec![entry(1, fate)],
        ..Ledger::default()
    };
    let posts = due(&ledger).into_iter().map(|post| post.status);
    let successes = posts.filter(|status| status.state == Verdict::Success);
    assert_eq!(
        Vec::from_iter(successes.map(|status| status.description)),
        [
            "Passed, apart from what is left out (run 1)",
            "Left out (run 1)"
        ]
    );
}

#[test]
fn a_result_is_forgotten_only_when_it_is_old_and_posted() {
    let entries = vec![entry(1, Fate::Waits), entry(1, run(Ending::Failed, "a"))];
    let mut ledger = Ledger {
        entries,
        ..Ledger::default()
    };
    forget(&mut ledger, u64::MAX);
    assert_eq!(post(&mut ledger), [Verdict::Pending, Verdict::Failure]);
    forget(&mut ledger, 60);
    assert_eq!(ledger.entries.len(), 1);
    forget(&mut ledger, u64::MAX);
    assert!(ledger.entries.is_empty() && ledger.posted.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn github_takes_every_description(text in "[aé🚀\n]{0,300}") {
        let entries = vec![entry(1, run(Ending::Failed, &text))];
        for post in due(&Ledger { entries, ..Ledger::default() }) {
            let description = post.status.description;
            prop_assert!(description.chars().count() <= 140 && !description.contains(['🚀', '\n']));
        }
    }

    #[test]
    fn no_name_or_log_leaves_its_code_in_the_comment(text in "(@|`|```|\n|\\|| ){0,12}") {
        let comment = comments(&[entry(1, run(Ending::Failed, &text))]).remove(&1).unwrap();
        let (prose, block) = comment.split_once(":\n\n`").unwrap();
        for line in prose.lines() {
            prop_assert!(line.split('`').step_by(2).all(|outside| !outside.contains('@')), "{}", line);
            prop_assert!(!line.starts_with('|') || line.matches('|').count() == 4, "{}", line);
        }
        let fence = format!("`{}", block.split_once("text").unwrap().0);
        prop_assert!(!text.contains(&fence));
        let inside_and_end = format!("text\n{text}\n{fence}\n");
        prop_assert!(block.ends_with(&inside_and_end));
    }
}
