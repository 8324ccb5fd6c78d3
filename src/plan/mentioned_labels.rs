//! The runner labels that a workflow file spells out where they could reach a `runs-on`.

use std::collections::BTreeSet;

use crate::expr::{Expr, Part, Template, Value};
use crate::site::{Site, known_label};
use crate::workflow::{Condition, Data, Field, InputKind, Job, JobBody, Step, StepBody, Workflow};

const FILE_TYPES: &[&str] = &[".py", ".sh", ".txt", ".yaml", ".yml"];

/// The inputs by which actions name artifacts, caches and files.
const NAMING_INPUTS: &[&str] = &["key", "name", "path", "pattern"];

/// The known ones, in lower case. Keys, ids, names and the like never become a value, so are not read.
pub fn labels_in(workflow: &Workflow) -> Vec<String> {
    let mut words = Words::default();
    for event in &workflow.events {
        for input in &event.inputs {
            words.fields(&input.default);
            if let InputKind::Choice(choices) = &input.kind {
                choices.iter().for_each(|choice| words.text(choice));
            }
        }
        for output in event.outputs.values() {
            words.template(&output.value);
        }
    }
    words.fields(&workflow.env);
    workflow.jobs.values().for_each(|job| words.job(job));
    words.labels()
}

/// The same for the values of the config's `[vars]`.
pub fn labels_in_vars(site: &Site) -> Vec<String> {
    let mut words = Words::default();
    site.vars.values().for_each(|value| words.text(value));
    words.labels()
}

#[derive(Default)]
struct Words {
    found: BTreeSet<String>,
}

impl Words {
    fn labels(self) -> Vec<String> {
        let is_label = |word: &String| looks_like_label(word) && known_label(word).is_some();
        let labels = self.found.into_iter().filter(is_label);
        labels.map(|label| label.to_lowercase()).collect()
    }

    fn job(&mut self, job: &Job) {
        self.condition(job.condition.as_ref());
        self.fields(&job.strategy);
        match &job.body {
            JobBody::Call(call) => self.fields(call.with.iter().map(|(_, value)| value)),
            JobBody::Steps(job) => {
                self.fields(job.env.iter().chain([&job.runs_on]));
                for output in job.outputs.values() {
                    self.template(&output.value);
                }
                job.steps.iter().for_each(|step| self.step(step));
            }
        }
    }

    fn step(&mut self, step: &Step) {
        self.condition(step.condition.as_ref());
        self.fields(&step.env);
        match &step.body {
            StepBody::Run { script, .. } => self.template(&script.value),
            StepBody::Uses { with, .. } => {
                let inputs = with.iter().flat_map(|with| with.value.entries());
                let inputs = inputs.filter(|(key, _)| !NAMING_INPUTS.contains(&key.value.as_str()));
                self.fields(inputs.map(|(_, value)| value));
            }
        }
    }

    /// What a condition compares an output with may be all that the file shows of it.
    fn condition(&mut self, condition: Option<&Condition>) {
        if let Some(condition) = condition {
            self.expression(&condition.value);
        }
    }

    fn fields<'a>(&mut self, fields: impl IntoIterator<Item = &'a Field>) {
        fields.into_iter().for_each(|it| self.data(&it.value));
    }

    fn data(&mut self, data: &Data) {
        match data {
            Data::Scalar(value) => self.value(value),
            Data::Template(template) => self.template(template),
            Data::Sequence(items) => self.fields(items),
            Data::Mapping(entries) => self.fields(entries.iter().map(|entry| &entry.value)),
        }
    }

    fn template(&mut self, template: &Template) {
        for part in template.parts() {
            match part {
                Part::Text(text) => self.text(text),
                Part::Expr(expr) => self.expression(expr),
            }
        }
    }

    fn expression(&mut self, expr: &Expr) {
        match expr {
            Expr::Literal(value) => self.value(value),
            Expr::Index(base, key) if key.as_value().is_some() => self.expression(base),
            _ => expr.operands().for_each(|it| self.expression(it)),
        }
    }

    fn value(&mut self, value: &Value) {
        // A card's model may be written as a number.
        self.text(&value.to_text());
    }

    fn text(&mut self, text: &str) {
        let lines = text.lines().map(str::trim_start);
        let code = lines.filter(|line| !line.starts_with('#'));
        self.found
            .extend(code.flat_map(values_in).map(str::to_owned));
    }
}

/// The words that are whole values in a line of JSON or shell: not keys, paths or prose.
fn values_in(line: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let line = line.split(" #").next().unwrap_or(line);
    let pieces = line.split_inclusive([':', '=', ',', '[', ']', '{', '}', '\'', '|', '>']);
    let values = pieces.filter(|piece| !piece.ends_with([':', '=']) && !piece.contains('/'));
    values
        .map(move |piece| piece.trim_matches(|c| !is_in_word(c)))
        .map(|value| value.trim_start_matches("- ").trim_start_matches('"'))
        .filter(move |value| value.chars().all(is_in_word))
}

/// Keeps out flags, files and variables, which can hold the same words as labels.
fn looks_like_label(word: &str) -> bool {
    let is_variable = word.contains('_') && word == word.to_uppercase();
    let is_file = word == "nvidia-smi" || FILE_TYPES.iter().any(|it| word.ends_with(it));
    !is_variable && !is_file && !word.starts_with(['-', '.'])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Diagnostics;
    use crate::source::SourceMap;
    use crate::workflow::read_workflow;

    /// Each label to find starts with `gpu`, and each word to pass over with `cuda`.
    const WORKFLOW: &str = r#"
name: cuda-workflow
on:
  push: { branches: [cuda-branch] }
  workflow_dispatch:
    inputs:
      cuda-input: { description: cuda-text, type: choice, options: [gpu-choice] }
      where: { default: gpu-default }
  workflow_call:
    outputs:
      runner: { value: "${{ jobs.cuda-job.outputs.cuda-output || 'gpu-handed-up' }}" }
env: { RUNNER: gpu-env }
concurrency: cuda-group
jobs:
  cuda-job:
    name: cuda-name
    runs-on: [gpu-written, "${{ vars.PREFIX }}gpu-prefixed"]
    container: cuda-image
    strategy: { matrix: { cuda-axis: [gpu-matrix], include: [card: 4090] } }
    outputs: { cuda-output: gpu-output }
    steps:
      - name: cuda-step
        id: cuda-id
        working-directory: cuda-folder
        run: |
          # cuda-comment
          cd ${BUILDS}/cuda-build
          echo 'matrix={"cuda-key": ["gpu-json", "gpu-json-too"]}' >>"$GITHUB_OUTPUT"
          echo "runner=gpu-assigned" >>"$GITHUB_OUTPUT"
      - { uses: actions/upload-artifact@v4, with: { name: cuda-artifact, path: cuda-path } }
      - { uses: acme/start@v1, with: { type: gpu-action-input } }
  call:
    needs: [cuda-job]
    if: needs['cuda-job'].outputs.cuda-output == 'gpu-compared'
    uses: ./.github/workflows/called.yml
    with: { runners: "${{ fromJSON('[\"gpu-literal\"]')[0] }}" }
"#;

    #[test]
    fn values_are_read_and_names_are_not() {
        let (mut files, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
        let file = files.add("main.yml", WORKFLOW);
        let workflow = read_workflow(file, &files, &mut diagnostics).unwrap();
        assert!(!diagnostics.has_errors(), "{diagnostics:?}");

        let words = WORKFLOW.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        let expected = words.filter(|word| word.starts_with("gpu") || *word == "4090");
        assert_eq!(
            labels_in(&workflow),
            Vec::from_iter(BTreeSet::from_iter(expected))
        );
    }
}
