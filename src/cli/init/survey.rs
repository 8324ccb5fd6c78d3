//! Collects what the workflows name that a site may have to say something about.

use std::collections::BTreeSet;

use crate::actions::{self, Known};
use crate::expand::is_own;
use crate::source::Sources;
use crate::workflow::{Data, Field, Job, JobBody, StepBody, Workflow};

#[derive(Default)]
pub struct Survey {
    pub labels: BTreeSet<String>,
    pub images: BTreeSet<String>,
    /// Folders of the host that containers mount.
    pub volumes: BTreeSet<String>,
    /// Other repositories that are checked out.
    pub repositories: BTreeSet<String>,
    /// Actions and called workflows that do not compile without an entry.
    pub actions: BTreeSet<String>,
}

impl Survey {
    pub fn of<'a>(workflows: impl Iterator<Item = &'a Workflow>, sources: &dyn Sources) -> Self {
        let mut survey = Self::default();
        for workflow in workflows {
            workflow.jobs.values().for_each(|job| survey.add(job));
        }
        survey.actions.retain(|name| {
            let repository: Vec<&str> = name.split('/').take(2).collect();
            !sources.is_named(&repository.join("/"))
        });
        survey
    }

    fn add(&mut self, job: &Job) {
        let texts = |field: Option<&Field>| {
            field
                .map(|field| texts(field, job.strategy.as_ref()))
                .unwrap_or_default()
        };
        let body = match &job.body {
            JobBody::Steps(body) => body,
            JobBody::Call(call) => {
                let input = |name| {
                    call.with
                        .iter()
                        .find(|(key, _)| key.value == name)
                        .map(|(_, value)| value)
                };
                if actions::workflow(&call.uses.value).is_some() {
                    self.add_labels(&texts(input("runner")));
                } else {
                    self.add_action(&call.uses.value);
                }
                return;
            }
        };

        self.add_labels(&texts(Some(&body.runs_on)));
        if let Some(container) = &body.container {
            self.images
                .extend(texts(container.value.get("image").or(Some(container))));
            for volume in texts(container.value.get("volumes")) {
                let source = volume.split_once(':').map(|(source, _)| source.to_owned());
                self.volumes.extend(
                    source.filter(|source| source.starts_with('/') && !source.starts_with("/dev/")),
                );
            }
        }
        for step in &body.steps {
            let StepBody::Uses { uses, with } = &step.body else {
                continue;
            };
            match actions::lookup(&uses.value) {
                None | Some(Known::NeedsDocker) => self.add_action(&uses.value),
                Some(Known::BuiltIn(action)) if action.names.contains(&"actions/checkout") => {
                    self.repositories.extend(texts(
                        with.as_ref().and_then(|with| with.value.get("repository")),
                    ));
                }
                Some(_) => {}
            }
        }
    }

    fn add_labels(&mut self, labels: &[String]) {
        for label in labels {
            if !self
                .labels
                .iter()
                .any(|known| known.eq_ignore_ascii_case(label))
            {
                self.labels.insert(label.clone());
            }
        }
    }

    fn add_action(&mut self, uses: &str) {
        if !is_own(uses) {
            let name = uses.split_once('@').map_or(uses, |(name, _)| name);
            self.actions.insert(name.to_lowercase());
        }
    }
}

/// The literal texts in a field. A bare `matrix.KEY` stands for every value of that key.
fn texts(field: &Field, strategy: Option<&Field>) -> Vec<String> {
    match &field.value {
        Data::Scalar(value) => Some(value.to_text())
            .into_iter()
            .filter(|text| !text.is_empty())
            .collect(),
        Data::Template(template) => {
            let path = template
                .as_expression()
                .map(ToString::to_string)
                .unwrap_or_default();
            let key = path
                .strip_prefix("matrix.")
                .and_then(|rest| rest.rsplit('.').next());
            let values = key
                .zip(strategy)
                .map(|(key, strategy)| values_of(key, strategy));
            values
                .into_iter()
                .flatten()
                .flat_map(|value| texts(value, None))
                .collect()
        }
        Data::Sequence(items) => items
            .iter()
            .flat_map(|item| texts(item, strategy))
            .collect(),
        Data::Mapping(_) => field
            .value
            .entries()
            .flat_map(|(_, value)| texts(value, strategy))
            .collect(),
    }
}

fn values_of<'a>(key: &str, field: &'a Field) -> Vec<&'a Field> {
    if let Data::Sequence(items) = &field.value {
        return items.iter().flat_map(|item| values_of(key, item)).collect();
    }
    let mut found = Vec::new();
    for (name, value) in field.value.entries() {
        if name.value.eq_ignore_ascii_case(key) {
            found.push(value);
        } else {
            found.extend(values_of(key, value));
        }
    }
    found
}
