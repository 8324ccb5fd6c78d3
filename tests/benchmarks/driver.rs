//! What the driver costs, on the lab.

use std::cell::Cell;
use std::thread::sleep;
use std::time::Duration;

use crate::compiler::wide_workflow;
use crate::measure::{fact, medians, row, shell};
use crate::support::{Repo, lab, wait_until};

const SUBMIT: &str = "exec make -C slurm/main submit SBATCH_FLAGS=--hold";

pub fn chain() {
    if !lab() {
        return;
    }
    let job = |number: usize| {
        let needs = if number > 1 {
            format!("needs: j{}, ", number - 1)
        } else {
            String::new()
        };
        format!("  j{number}: {{ {needs}runs-on: ubuntu-latest, steps: [run: 'true'] }}\n")
    };
    let repo = Repo::with_workflow(&format!(
        "on: push\njobs:\n{}",
        (1..=5).map(job).collect::<String>()
    ));
    // `sbatch --wait` polls slowly, so the last job leaves a file.
    let raw = r#"
        rm -f ended
        for script in true true true true 'touch ended'; do
          id=$(sbatch --parsable --output=/dev/null ${id:+--dependency=afterany:$id} --wrap="$script")
        done
        until [[ -e ended ]]; do sleep 0.02; done
    "#;
    // Slurm schedules on a clock. Starting right after the last chain would always meet it at one phase.
    let starts = Cell::new(0);
    let once = |script: &str| {
        repo.await_nothing_left();
        sleep(Duration::from_millis(
            starts.replace(starts.get() + 1) * 733 % 2000,
        ));
        shell(&repo, script)
    };
    let [ours, raw] = medians(15, [&|| once("exec make -C slurm/main"), &|| once(raw)]);
    row(
        "A chain of five jobs",
        ours.seconds,
        "raw `sbatch --dependency`",
        raw.seconds,
        "s",
    );
}

fn built_wide_workflow() -> Repo {
    let repo = wide_workflow(1);
    repo.commit();
    repo.build(&[]).succeeds();
    repo
}

fn cancel_all(repo: &Repo) {
    shell(repo, &format!("scancel {}", repo.queue().join(" ")));
    wait_until("the queue is empty", || repo.queue().is_empty());
}

pub fn submit() {
    if !lab() {
        return;
    }
    let repo = built_wide_workflow();
    let once = |script: &str| {
        let cost = shell(&repo, script);
        cancel_all(&repo);
        cost
    };
    let raw = r#"for script in slurm/main/job0/*.sbatch; do sbatch --hold "$script"; done"#;
    let [ours, raw] = medians(5, [&|| once(SUBMIT), &|| once(raw)]);
    row(
        "Submitting 256 legs",
        ours.seconds,
        "256 `sbatch` calls",
        raw.seconds,
        "s",
    );
}

pub fn follow() {
    if !lab() {
        return;
    }
    let repo = built_wide_workflow();
    shell(&repo, SUBMIT);
    for name in ["sacct", "sbatch", "scancel", "scontrol", "sinfo", "squeue"] {
        let real = repo.run("which", &[name]).succeeds().stdout;
        repo.stand_in(
            name,
            &format!("echo {name} >>\"$TRACE\"\nexec {} \"$@\"", real.trim()),
        );
    }
    let status = shell(&repo, "exec make -C slurm/main status");
    fact(
        "`status` of 256 legs",
        &format!(
            "{} Slurm request(s), {:.2} s",
            repo.trace().len(),
            status.seconds
        ),
    );

    repo.clear_trace();
    let follower = repo.start_make("main", &["wait"]);
    sleep(Duration::from_secs(60));
    drop(follower);
    fact(
        "Following 256 legs for 60 s",
        &format!("{} Slurm requests", repo.trace().len()),
    );
    cancel_all(&repo);
}
