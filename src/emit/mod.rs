//! Lays plans out as files. Nothing is decided here.

mod calls;
pub mod features;
mod file;
#[cfg(test)]
mod lints;
mod prune;
mod seal;
mod shared;
mod size;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior, Value, context};

use self::calls::{Layout, comment, render};
use self::file::Runtime;
pub use self::file::{FileText, GeneratedFile};
pub use self::shared::SHARED_RUNTIME;
use self::shared::SharedRuntime;
use crate::plan::{JobPlan, LegPlan, Plan, Script};
use crate::site::{CONFIG_NAME, build_command};
use crate::source::GENERATED_BY;

pub const RUNTIME_MARKER: &str = "# ---- wf2slurm runtime ----";

/// The feature that requires all of the driver.
pub const DRIVER: &str = "driver/main";

/// Expressions stand in single quotes, and a feature may set what only another one reads.
/// The last three take the locals of two features for one variable. Each file alone passes them.
const EXEMPTIONS: &str = "SC2016,SC2034,SC2128,SC2178,SC2179";

/// Origins start in this column, unless a flag is longer.
const FLAG_WIDTH: usize = 22;

const LAYOUTS: &[(&str, &str)] = &[
    ("Makefile", include_str!("../../templates/Makefile.j2")),
    ("call.sh", include_str!("../../templates/call.sh.j2")),
    ("common.mk", include_str!("../../templates/common.mk.j2")),
    (
        ".gitattributes",
        include_str!("../../templates/gitattributes.j2"),
    ),
    ("jobs.sh", include_str!("../../templates/jobs.sh.j2")),
    (
        "load-runtime.sh",
        include_str!("../../templates/load-runtime.sh.j2"),
    ),
    ("runtime.sh", include_str!("../../templates/runtime.sh.j2")),
    (
        "shared-driver.sh",
        include_str!("../../templates/shared-driver.sh.j2"),
    ),
    (
        "shared-script.sh",
        include_str!("../../templates/shared-script.sh.j2"),
    ),
    ("run.sh", include_str!("../../templates/run.sh.j2")),
    (
        "script.sbatch",
        include_str!("../../templates/script.sbatch.j2"),
    ),
];

pub struct Output {
    pub files: Vec<GeneratedFile>,
    /// Of each runtime that the scripts carry.
    feature_sets: Vec<Vec<&'static str>>,
}

pub struct Emitter {
    config: String,
    layouts: Environment<'static>,
    /// By their features and facts.
    runtimes: HashMap<[Vec<&'static str>; 2], Runtime>,
    shared: Option<SharedRuntime>,
    files: Vec<GeneratedFile>,
}

impl Emitter {
    /// Starts with the files that all workflows share. The shared form needs the output folder's
    /// path from the top of the repository.
    pub fn new(config: &str, shared_in: Option<&Path>) -> Self {
        let mut layouts = Environment::new();
        layouts.set_undefined_behavior(UndefinedBehavior::Strict);
        let syntax = SyntaxConfig::builder()
            .keep_trailing_newline(true)
            .trim_blocks(true)
            .build();
        layouts.set_syntax(syntax.expect("the delimiters are the usual ones"));
        // Shellcheck cannot follow a script to the shared runtime.
        let unfollowed = if shared_in.is_some() { ",SC1090" } else { "" };
        layouts.add_global("exemptions", format!("{EXEMPTIONS}{unfollowed}"));
        layouts.add_global("runtime_marker", RUNTIME_MARKER);
        for (name, text) in LAYOUTS {
            layouts
                .add_template(name, text)
                .expect("the layouts are valid");
        }
        let mut emitter = Self {
            config: config.to_owned(),
            layouts,
            runtimes: HashMap::new(),
            shared: shared_in.map(SharedRuntime::new),
            files: Vec::new(),
        };

        // Workflows with different configs can share these files.
        let generated_by = &generated_by("", CONFIG_NAME);
        let driver = emitter.driver(generated_by);
        emitter.add("run.sh".to_owned(), driver);
        let is_shared = shared_in.is_some();
        for name in ["common.mk", ".gitattributes"] {
            let text = emitter.fill(name, context! { generated_by, is_shared });
            emitter.add(name.to_owned(), text.into());
        }
        emitter
    }

    pub fn finish(mut self) -> Output {
        if let Some(shared) = &self.shared {
            let values = shared.table(&generated_by("", &self.config));
            let text = FileText::new(
                self.fill("runtime.sh", values),
                naming(&self.config, shared.body()),
            );
            self.add(SHARED_RUNTIME.to_owned(), text.sealed());
        }
        Output {
            files: self.files,
            feature_sets: self
                .runtimes
                .into_keys()
                .map(|[features, _]| features)
                .collect(),
        }
    }

    fn driver(&mut self, generated_by: &str) -> FileText {
        let top = self.fill("run.sh", context! { generated_by });
        let last_line = "\ndriver_main \"$@\"\n";
        let Some(shared) = &mut self.shared else {
            return FileText::new(top, assemble(&[DRIVER], last_line));
        };
        let (loader, own) = shared.driver();
        let top = top + &self.fill("shared-driver.sh", loader);
        FileText::new(top, own.into_iter().chain([last_line]).collect())
    }

    /// The lines that take the runtime's place in a script, if it is shared.
    fn loader(&mut self, features: &[&'static str]) -> Option<String> {
        let values = self.shared.as_mut()?.loader(features);
        Some(self.fill("shared-script.sh", values))
    }

    pub fn workflow(&mut self, plan: &Plan) {
        let generated_by = &generated_by(&format!(" from {}", plan.path), &self.config);
        let table = render(&plan.table, Layout::Table);
        let text = self.fill("jobs.sh", context! { generated_by, table });
        self.add(format!("{}/jobs.sh", plan.id), text.into());
        self.makefile(plan, "", generated_by);

        let mut folders = HashSet::new();
        for job in &plan.jobs {
            let generated_by = self::generated_by(
                &format!(" from {}, job {}", plan.path, job.folder),
                &self.config,
            );
            if !job.legs.is_empty() && folders.insert(&job.folder) {
                self.makefile(plan, &job.folder, &generated_by);
            }
            for leg in job.legs.iter().chain(&job.condition) {
                let text = self.leg(job, leg, &generated_by);
                self.add(format!("{}/{}", plan.id, leg.file), text);
            }
        }
    }

    fn makefile(&mut self, plan: &Plan, folder: &str, generated_by: &str) {
        let text = self.fill(
            "Makefile",
            context! { generated_by, folder, workflow => &plan.id },
        );
        let path = match folder {
            "" => format!("{}/Makefile", plan.id),
            _ => format!("{}/{folder}/Makefile", plan.id),
        };
        self.add(path, text.into());
    }

    fn leg(&mut self, job: &JobPlan, leg: &LegPlan, generated_by: &str) -> FileText {
        let values = context! {
            generated_by,
            folder => &job.folder,
            is_call => job.is_call,
            is_left_out => job.left_out.is_some(),
            directives => leg.script.as_ref().map(directives),
            about => render(&leg.about, Layout::OneLineEach),
            job => render(&leg.job, Layout::Wrapped),
        };
        let Some(script) = &leg.script else {
            return self.fill("call.sh", values).into();
        };
        let top = self.fill("script.sbatch", values);
        if let Some(loader) = self.loader(&script.features) {
            return (top + &loader).into();
        }
        let key = [script.features.clone(), script.facts.clone()];
        let runtime = self.runtimes.entry(key).or_insert_with(|| {
            let runtime = prune::runtime(&script.features, &script.facts);
            naming(&self.config, runtime.into())
        });
        FileText::new(top, Rc::clone(runtime))
    }

    fn fill(&self, layout: &str, values: Value) -> String {
        let layout = self.layouts.get_template(layout);
        layout
            .and_then(|layout| layout.render(values))
            .expect("the layouts get all their values")
    }

    fn add(&mut self, path: String, text: FileText) {
        let executable = path == "run.sh" || path.ends_with(".sbatch");
        self.files.push(GeneratedFile {
            path,
            text,
            executable,
        });
    }
}

fn generated_by(source: &str, config: &str) -> String {
    let command = build_command(config);
    let line = format!("{GENERATED_BY}{source}. To change it, run `{command}`.");
    comment(&line)
}

/// The text of features and of all that they require, for a command that asks their functions.
pub fn shell_of(features: &[&'static str]) -> String {
    assemble(features, "\n").concat()
}

fn assemble(features: &[&'static str], last_line: &'static str) -> Runtime {
    let pieces = features::assemble(features.iter().copied()).expect("every feature is listed");
    pieces.into_iter().chain([last_line]).collect()
}

/// Makes a runtime's advice name the config.
fn naming(config: &str, runtime: Runtime) -> Runtime {
    if config == CONFIG_NAME {
        return runtime;
    }
    // The name lands between quotes of either kind.
    let is_unsafe = |c: char| c.is_control() || "\"'`$\\".contains(c);
    let name: &'static str = config.replace(is_unsafe, "?").leak();
    let renamed = |piece: &&'static str| piece.split(CONFIG_NAME).flat_map(|it| [name, it]).skip(1);
    runtime.iter().flat_map(renamed).collect()
}

fn directives(script: &Script) -> Vec<String> {
    let sizes = script.resources.directives.iter();
    let sizes = sizes.map(|it| format!("{:FLAG_WIDTH$} # {}", it.quoted(), it.origin));
    [format!("--job-name={}", script.job_name)]
        .into_iter()
        .chain(sizes)
        .chain(["--no-requeue --open-mode=append --ignore-pbs".to_owned()])
        .collect()
}
