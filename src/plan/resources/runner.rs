//! What the `runs-on` labels and the config say of a job's machine.

use super::Request;
use super::sizes::Asked;
use crate::launch::Size;
use crate::site::{Gpus, JobSettings, known_label};

#[derive(Default)]
pub struct Runner<'a> {
    pub label_settings: Vec<&'a JobSettings>,
    pub job_settings: Option<&'a JobSettings>,
    pub nodes: Vec<Asked>,
    pub gpus: Vec<Asked>,
    pub cpus: Vec<Asked>,
    /// What says that there are GPUs, without saying how many.
    pub uncounted_gpus: Option<String>,
    /// A label says that there is no GPU, and nothing says otherwise.
    pub lacks_gpus: bool,
    /// A label could be that of a login node.
    pub is_unknown: bool,
}

impl<'a> Runner<'a> {
    pub fn of(request: &Request<'a>) -> Self {
        let (workflow, folder) = request.job.split_once('/').unwrap_or_default();
        let mut runner = Self {
            job_settings: request.site.job(workflow, folder),
            is_unknown: request.late_label,
            ..Self::default()
        };
        // A site may label its own GPU machines `ubuntu-latest`.
        let is_own = request
            .labels
            .iter()
            .any(|label| label.eq_ignore_ascii_case("self-hosted"));
        for label in request.labels {
            if !(is_own && label.starts_with("ubuntu-")) || request.site.label(label).is_some() {
                runner.add_label(label, request.site.label(label));
            }
        }
        match request.container_gpus {
            Some(super::ContainerGpus::Count(count)) => {
                runner.gpus.push(asked(count, "the container's --gpus"))
            }
            Some(super::ContainerGpus::All) => {
                runner.uncounted_gpus = Some("the container's --gpus all".to_owned())
            }
            Some(super::ContainerGpus::Device) => {
                runner.uncounted_gpus = Some("the container's --device".to_owned())
            }
            None => {}
        }
        runner.gpus.retain(|asked| asked.size != Size::Known(0));
        runner.lacks_gpus &= runner.gpus.is_empty() && runner.uncounted_gpus.is_none();
        runner
    }

    fn add_label(&mut self, label: &str, settings: Option<&'a JobSettings>) {
        let known = known_label(label);
        self.is_unknown |= known.is_none();
        self.label_settings.extend(settings);
        let configured = |key: fn(&JobSettings) -> Option<u32>| {
            settings.and_then(|settings| Some(asked(key(settings)?, &origin(settings))))
        };
        let from_label = format!("runs-on {label}");

        self.nodes.extend(configured(|settings| settings.nodes));
        let known_cpus = known.and_then(|known| Some(asked(known.cpus?, &from_label)));
        self.cpus
            .extend(configured(|settings| settings.cpus).or(known_cpus));
        match (
            configured(|settings| settings.gpus),
            known.map(|known| known.gpus),
        ) {
            (Some(gpus), _) => {
                self.lacks_gpus |= gpus.size == Size::Known(0);
                self.gpus.push(gpus);
            }
            (None, Some(Gpus::Count(count))) => self.gpus.push(asked(count, &from_label)),
            (None, Some(Gpus::Uncounted)) => self.uncounted_gpus = Some(from_label),
            (None, Some(Gpus::None)) => self.lacks_gpus = true,
            (None, None) => {}
        }
    }

    /// What `[jobs]` sets, which nothing overrides.
    pub fn fixed(&self, key: fn(&JobSettings) -> Option<u32>) -> Option<Asked> {
        configured(self.job_settings?, key)
    }

    /// The tables of the labels, then the job's. A later one wins.
    pub fn own_tables(&self) -> impl DoubleEndedIterator<Item = &'a JobSettings> {
        self.label_settings.iter().copied().chain(self.job_settings)
    }
}

pub fn configured(settings: &JobSettings, key: fn(&JobSettings) -> Option<u32>) -> Option<Asked> {
    Some(asked(key(settings)?, &origin(settings)))
}

pub fn origin(settings: &JobSettings) -> String {
    format!("{}, {}", settings.config, settings.table)
}

fn asked(count: u32, origin: &str) -> Asked {
    Asked::new(Size::Known(count.into()), origin)
}
