//! CPU time at ten times the size, which should be about ten times as much.

use serde_json::{Map, Value, json};

use crate::measure::{medians, row, shell};
use crate::support::Repo;

const LOCAL: &str = "exec make -C slurm/main local";
const SUBMIT: &str = "exec make -C slurm/main submit";

/// Runs a command in a repository for some work of this size, and in one for ten times as much.
/// The time is that of the command and of all that it waits for.
fn compare(work: &str, size: usize, command: &str, prepare: impl Fn(usize) -> Repo) {
    let (small, large) = (prepare(size), prepare(10 * size));
    let [large, small] = medians(3, [&|| shell(&large, command), &|| shell(&small, command)]);
    let work = work.replace("{}", &(10 * size).to_string());
    row(&work, large.cpu_seconds, "a tenth", small.cpu_seconds, "s");
}

fn repo_with(jobs: Value) -> Repo {
    Repo::with_workflow(&format!("{:#}", json!({ "on": "push", "jobs": jobs })))
}

fn job(steps: Vec<Value>) -> Value {
    json!({ "runs-on": "self-hosted", "steps": steps })
}

pub fn growth() {
    let work = "{} steps, each with an `if` on the one before";
    compare(work, 50, LOCAL, steps);
    let command = format!("{LOCAL} PAYLOAD=$PWD/event.json");
    compare("A payload of {} commits", 500, &command, payload);
    compare("A job reads {} outputs of another", 100, LOCAL, outputs);
    compare("Submitting a chain of {} jobs", 30, SUBMIT, chain);
    compare("A fan-in of {} jobs, run to its end", 25, LOCAL, fan_in);
    compare("{} legs, run to their end", 25, LOCAL, legs);
}

fn trivial_job(needs: &[usize]) -> Value {
    let mut job = job(vec![json!({ "run": "true" })]);
    job["needs"] = needs.iter().map(|it| format!("j{it}")).collect();
    job
}

fn repo_with_jobs(jobs: impl Iterator<Item = Value>) -> Repo {
    let named = jobs.enumerate().map(|(it, job)| (format!("j{it}"), job));
    repo_with(named.collect::<Map<_, _>>().into())
}

/// Slurm's own time is not ours, so stand-ins take the jobs.
fn chain(count: usize) -> Repo {
    let link = |number: usize| trivial_job(number.checked_sub(1).as_slice());
    let repo = repo_with_jobs((0..count).map(link));
    repo.stand_in("sbatch", "echo $$");
    repo.stand_in("squeue", "");
    repo.stand_in("scancel", "");
    repo
}

fn fan_in(count: usize) -> Repo {
    let last = trivial_job(&Vec::from_iter(0..count));
    repo_with_jobs((0..count).map(|_| trivial_job(&[])).chain([last]))
}

fn legs(count: usize) -> Repo {
    let mut job = trivial_job(&[]);
    job["strategy"] = json!({ "matrix": { "leg": Vec::from_iter(0..count) } });
    repo_with_jobs([job].into_iter())
}

fn steps(count: usize) -> Repo {
    let step = |number: usize| {
        json!({
            "id": format!("s{}", number + 1),
            "if": format!("steps.s{number}.outputs.v != 'x'"),
            "run": r#"echo v=1 >>"$GITHUB_OUTPUT""#,
        })
    };
    let first = json!({ "id": "s0", "run": "true" });
    let steps = [first].into_iter().chain((0..count - 1).map(step));
    repo_with(json!({ "test": job(steps.collect()) }))
}

fn payload(commits: usize) -> Repo {
    let step = json!({
        "if": "github.event.commits[0].id == 'c0'",
        "run": "echo ${{ github.event.repository.name }}",
    });
    let repo = repo_with(json!({ "test": job(vec![step]) }));
    let commit = |number| {
        json!({
            "id": format!("c{number}"),
            "message": "mend the \"loader\"\nand say why",
            "author": { "name": "Test" },
            "added": vec!["src/a.py"; 8],
        })
    };
    let commits: Vec<Value> = (0..commits).map(commit).collect();
    let event = json!({ "repository": { "name": "widgets" }, "commits": commits });
    repo.write("event.json", &event.to_string());
    repo
}

fn outputs(count: usize) -> Repo {
    let each = |template: &str| {
        let entry = |it: usize| {
            (
                format!("o{it}"),
                template.replace('#', &it.to_string()).into(),
            )
        };
        Value::from((1..=count).map(entry).collect::<Map<_, _>>())
    };
    let print = format!(r#"printf 'o%d=some/path/to/a/file\n' {{1..{count}}} >>"$GITHUB_OUTPUT""#);
    let mut giver = job(vec![json!({ "id": "s", "run": print })]);
    giver["outputs"] = each("${{ steps.s.outputs.o# }}");
    let env = each("${{ needs.giver.outputs.o# || 'none' }}");
    let mut reader = job(vec![json!({ "env": env, "run": "true" })]);
    reader["needs"] = "giver".into();
    repo_with(json!({ "giver": giver, "reader": reader }))
}
