//! What the `runs-on` labels and the config say of a job's machine.

use super::Request;
use super::late_label::{ANY_GRES, UnseenLabel, known_in_part};
use super::sizes::Asked;
use crate::launch::Size;
use crate::site::{Gpus, JobSettings, KnownLabel, Site, gres_of_image, known_label};

#[derive(Default)]
pub struct Runner<'a> {
    pub label_settings: Vec<&'a JobSettings>,
    pub job_settings: Option<&'a JobSettings>,
    pub nodes: Vec<Asked>,
    pub gpus: Vec<Asked>,
    pub cpus: Vec<Asked>,
    /// What says that there are GPUs, without saying how many.
    pub uncounted_gpus: Option<String>,
    /// The one of `gpus` that is only a guess.
    pub guessed_gpus: Option<Asked>,
    /// What Slurm calls its accelerators, if not `gpu`, and what says so.
    pub gres: Option<(&'static str, String)>,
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
            is_unknown: !request.late_labels.is_empty(),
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
        runner.add_late_labels(request);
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
        if let Some(image) = request.image.filter(|_| !runner.lacks_gpus) {
            runner.add_image(image, request.site);
        }
        // A site may call any accelerator `gpu`, and a job with a launcher may already run there.
        let has_launcher = request.demands.iter().any(|it| it.is_launcher_in_step());
        runner
            .gres
            .take_if(|(gres, _)| has_launcher && *gres != ANY_GRES);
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
        match (configured(|settings| settings.gpus), known) {
            (Some(gpus), _) => {
                self.lacks_gpus |= gpus.size == Size::Known(0);
                self.gpus.push(gpus);
            }
            (None, Some(known)) => self.add_gpus(known, &from_label),
            (None, None) => {}
        }
        self.add_gres(known.and_then(|known| known.gres), &from_label);
    }

    fn add_gpus(&mut self, known: KnownLabel, origin: &str) {
        match known.gpus {
            Gpus::Count(count) => self.gpus.push(asked(count, origin)),
            Gpus::Guess(count) => {
                self.gpus.push(asked(count, origin));
                self.guessed_gpus = Some(asked(count, origin));
            }
            Gpus::Uncounted => self.uncounted_gpus = Some(origin.to_owned()),
            Gpus::None => self.lacks_gpus = true,
        }
    }

    fn add_gres(&mut self, gres: Option<&'static str>, origin: &str) {
        if let Some(gres) = gres.filter(|gres| *gres != "gpu") {
            self.gres.get_or_insert((gres, origin.to_owned()));
        }
    }

    fn add_late_labels(&mut self, request: &Request) {
        for label in request.late_labels {
            if let Some(known) = known_in_part(label).filter(|it| it.gres.is_some()) {
                let origin = format!("runs-on {}", label.printed());
                self.add_gpus(known, &origin);
                self.add_gres(known.gres, &origin);
            }
        }

        let Some(unseen) = request.unseen_label else {
            return;
        };
        let size = Asked::new(UnseenLabel::size(), "runs-on");
        match unseen {
            UnseenLabel::Counted => self.gpus.push(size),
            UnseenLabel::Uncounted => self.uncounted_gpus = Some(size.origin),
            UnseenLabel::Cpus => self.cpus.push(size),
            UnseenLabel::Plain => {}
        }
        if matches!(unseen, UnseenLabel::Cpus | UnseenLabel::Plain) {
            self.lacks_gpus = true;
        } else if !request.site.uses_gpus_per_node {
            self.add_gres(Some(ANY_GRES), "runs-on");
        }
    }

    /// An image says least: it counts only where the labels and the config leave the question open.
    fn add_image(&mut self, image: &str, site: &Site) {
        let Some(gres) = gres_of_image(image) else {
            return;
        };
        let origin = format!("the image {image}");
        let is_placed = self.own_tables().any(|table| table.partition.is_some());
        if self.gpus.is_empty() && !is_placed && site.defaults.gpus != Some(0) {
            self.uncounted_gpus.get_or_insert(origin.clone());
        }
        self.add_gres(Some(gres), &origin);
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
