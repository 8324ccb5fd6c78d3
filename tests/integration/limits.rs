//! Each limit of `docs/compatibility.md` gives a clear refusal, within a fixed amount of memory.

use crate::support::{Outcome, Repo, WF2SLURM};

const MEMORY_KIB: usize = 200 * 1024;

fn build(repo: &Repo) -> Outcome {
    let limited = format!("ulimit -d {MEMORY_KIB} && exec \"$0\" build");
    repo.run("bash", &["-c", &limited, WF2SLURM])
}

#[track_caller]
fn assert_repo_refused(repo: &Repo, reason: &str) {
    let outcome = build(repo).exits(1).says(reason);
    assert!(outcome.stderr.len() < 100_000, "a refusal must be readable");
    assert!(!repo.exists("slurm"));
}

#[track_caller]
fn assert_refused(workflow: &str, reason: &str) {
    let repo = Repo::new();
    repo.workflow("main", workflow);
    assert_repo_refused(&repo, reason);
}

/// `count` copies of `pattern`, each with its number in place of `#`.
fn numbered(pattern: &str, count: usize) -> String {
    let copy = |number: usize| pattern.replace('#', &number.to_string());
    (0..count).map(copy).collect()
}

fn with_matrix(axes: &str, script: &str) -> String {
    format!(
        "on: push
jobs:
  test:
    runs-on: x
    strategy: {{ matrix: {{ {axes} }} }}
    steps:
      - run: |
          {script}"
    )
}

fn with_script(script: &str) -> String {
    with_matrix("only: [1]", script)
}

fn axis(name: &str, size: usize) -> String {
    format!("{name}: [{}], ", numbered("#, ", size))
}

/// Workflows that each call the next once per leg of `axes`, and a last one with a step.
fn chain_of_calls(calls: usize, axes: &str) -> Repo {
    let repo = Repo::new();
    for level in 0..=calls {
        let event = if level == 0 { "push" } else { "workflow_call" };
        let job = if level == calls {
            "runs-on: x, steps: [{ run: make }]".to_owned()
        } else {
            let next = format!("./.github/workflows/level{}.yml", level + 1);
            format!("uses: {next}, strategy: {{ matrix: {{ {axes} }} }}")
        };
        let text = format!("on: {event}\njobs: {{ a: {{ {job} }} }}");
        repo.workflow(&format!("level{level}"), &text);
    }
    repo
}

/// Composite actions that each use the next one `times` times.
fn chain_of_actions(length: usize, times: usize) -> Repo {
    let repo = Repo::new();
    let job = "runs-on: x, steps: [{ uses: ./level1 }]";
    repo.workflow("main", &format!("on: push\njobs: {{ a: {{ {job} }} }}"));
    for level in 1..=length {
        let steps = if level == length {
            "{ run: make, shell: bash }".to_owned()
        } else {
            format!("{{ uses: ./level{} }}, ", level + 1).repeat(times)
        };
        let text = format!("runs: {{ using: composite, steps: [{steps}] }}");
        repo.write(format!("level{level}/action.yml"), &text);
    }
    repo
}

#[test]
fn a_large_file_is_refused() {
    let padding = "# padding\n".repeat(220_000);
    assert_refused(&format!("on: push\n{padding}"), "larger than 2 MiB");
}

#[test]
fn deep_yaml_is_refused() {
    for opening in ["[", "{a: ", "- "] {
        assert_refused(&opening.repeat(200_000), "more than 64 levels");
    }
}

#[test]
fn aliases_are_counted_before_they_are_expanded() {
    let mut nested = "a0: &a0 x\n".to_owned();
    for level in 1..12 {
        let aliases = format!("*a{}, ", level - 1).repeat(10);
        nested += &format!("a{level}: &a{level} [{aliases}]\n");
    }
    assert_refused(&nested, "more than 200000 values");

    let (text, aliases) = ("x".repeat(25_000), "*a, ".repeat(8000));
    assert_refused(&format!("a: &a {text}\nb: [{aliases}]"), "more than 4 MiB");
}

#[test]
fn thousands_of_jobs_are_refused() {
    let jobs = numbered("  job#: { runs-on: x }\n", 1001);
    assert_refused(&format!("on: push\njobs:\n{jobs}"), "more than 1000 jobs");
}

#[test]
fn thousands_of_mistakes_give_a_hundred_messages() {
    assert_refused(&numbered("key#: 1\n", 20_000), "more than 100 problems");
    let script = "${{ nothing }} ".repeat(20_000);
    assert_refused(&with_script(&script), "more than 100 problems");
}

#[test]
fn a_deep_or_long_expression_is_refused() {
    let with_expression = |text: String| with_script(&format!("echo ${{{{ {text} }}}}"));
    assert_refused(&with_expression("(".repeat(10_000)), "50");
    assert_refused(&with_expression("!".repeat(10_000) + "true"), "50");
    assert_refused(&with_expression("1 || ".repeat(5000) + "1"), "21000");
}

#[test]
fn deep_shell_is_kept_as_written_with_a_warning() {
    for opening in ["case x in x) ", "( ", "$( "] {
        let script = opening.repeat(20_000) + "srun hostname";
        let repo = Repo::new();
        repo.workflow("main", &with_script(&script));
        build(&repo).succeeds().says("64");
        assert!(repo.read("slurm/main/test/1.sbatch").contains(&script));
    }
}

#[test]
fn a_matrix_has_at_most_256_legs_after_exclude() {
    let axes = axis("a", 257);
    assert_refused(&with_matrix(&axes, "make"), "256");

    let repo = Repo::new();
    repo.workflow("main", &with_matrix(&(axes + "exclude: [a: 0]"), "make"));
    build(&repo).succeeds();
    let files = repo.files("slurm/main/test");
    let scripts = files.iter().filter(|file| file.ends_with(".sbatch"));
    assert_eq!(scripts.count(), 256);
}

#[test]
fn twelve_axes_of_ten_values_are_refused_before_exclude() {
    let axes = numbered(&axis("a#", 10), 12) + "exclude: [a0: 0]";
    assert_refused(&with_matrix(&axes, "make"), "65536");
}

#[test]
fn calls_nest_ten_deep() {
    build(&chain_of_calls(9, "only: [1]")).succeeds();
    assert_repo_refused(&chain_of_calls(11, "only: [1]"), "10");
}

#[test]
fn composite_actions_nest_ten_deep() {
    build(&chain_of_actions(9, 1)).succeeds();
    assert_repo_refused(&chain_of_actions(11, 1), "10");
}

#[test]
fn a_cycle_of_calls_or_actions_is_refused() {
    let call = "{ uses: ./.github/workflows/main.yml }";
    let workflow = format!("on: [push, workflow_call]\njobs: {{ a: {call}, b: {call} }}");
    assert_refused(&workflow, "form a cycle");

    let repo = chain_of_actions(3, 2);
    let back = "runs: { using: composite, steps: [{ uses: ./level1 }] }";
    repo.write("level3/action.yml", back);
    assert_repo_refused(&repo, "form a cycle");
}

#[test]
fn matrices_that_multiply_through_calls_are_refused() {
    assert_repo_refused(&chain_of_calls(5, &axis("a", 100)), "legs");
}

#[test]
fn steps_that_multiply_through_actions_are_refused() {
    assert_repo_refused(&chain_of_actions(9, 10), "steps");
}

#[test]
fn a_long_script_in_many_legs_is_refused() {
    let script = format!("echo {}", "x".repeat(1 << 20));
    assert_refused(&with_matrix(&axis("a", 256), &script), "MiB");
}
