//! Takes back, once there are copies, what the draft left out for want of them.
//!
//! The draft's own lines are known by their comment. No other line of the config is changed.

use indexmap::IndexMap;

use super::choice::Candidate;
use super::draft::{BRINGS_IT_BACK, LEFT_OUT, skip, switched_off};
use super::reason::Reason;
use crate::cli::diagnostics::printable;
use crate::cli::project::USUAL_FOLDER;
use crate::compile::folders;
use crate::site::{Site, heading, toml_text};
use crate::source::Sources;

/// A config that has jobs or workflows which wait for `vendor`.
pub struct Waiting<'a> {
    lines: Vec<&'a str>,
    /// The line of each `WORKFLOW/JOB` that the draft skipped, in the workflows that have a waiting job.
    jobs: IndexMap<String, usize>,
    /// The line of each waiting workflow, by its file's name.
    workflows: IndexMap<String, usize>,
}

/// The config as the draft would have been with the copies.
pub struct Revision {
    pub text: String,
    /// The paths of the workflows that it selects.
    pub paths: Vec<String>,
    /// A sentence for each job or workflow that was waiting.
    pub news: Vec<String>,
}

impl<'a> Waiting<'a> {
    pub fn find(config: &'a str) -> Option<Self> {
        let lines: Vec<&str> = config.split_inclusive('\n').collect();
        let (mut jobs, mut workflows) = (IndexMap::new(), IndexMap::new());
        let mut table = None;
        for (number, line) in lines.iter().enumerate() {
            if line.starts_with('[') {
                table = job_of_heading(line);
            }
            let Some((code, _)) = line.split_once(LEFT_OUT) else {
                continue;
            };
            if code.trim() == "skip = true" {
                jobs.extend(table.clone().map(|job| (job, number)));
            } else if line.contains(BRINGS_IT_BACK) {
                workflows.extend(workflow_of_entry(code).map(|name| (name, number)));
            }
        }
        let waiting = jobs
            .iter()
            .filter(|(_, it)| lines[**it].contains(BRINGS_IT_BACK));
        let open: Vec<String> = waiting
            .map(|(job, _)| workflow_of(job).to_owned())
            .collect();
        jobs.retain(|job, _| open.iter().any(|it| it == workflow_of(job)));
        let is_any = !jobs.is_empty() || !workflows.is_empty();
        is_any.then_some(Self {
            lines,
            jobs,
            workflows,
        })
    }

    /// The workflows and the config by which to look for the copies that are missing.
    pub fn included(&self, selected: &[String], site: &Site) -> (Vec<String>, Site) {
        let paths = self.workflows.keys().map(|name| path_of(name));
        let paths = selected.iter().cloned().chain(paths).collect();
        let waiting = self.jobs.iter().filter(|(_, line)| self.waits(**line));
        (paths, without_skips(site, waiting.map(|(job, _)| job)))
    }

    /// Fails if a selected workflow has an error that hides its jobs.
    pub fn revise(
        &self,
        selected: &[String],
        site: &Site,
        sources: &dyn Sources,
    ) -> Result<Revision, String> {
        let site = without_skips(site, self.jobs.keys());
        let (mut all, _) = self.included(selected, &site);
        all.sort();
        let ids = folders(&all, &site, sources);
        let weigh = |path: &str| {
            let id = &ids[all.iter().position(|it| it == path)?];
            Candidate::weigh(id, path, site.clone(), sources)
        };
        let chosen: Vec<Candidate> = selected.iter().filter_map(|path| weigh(path)).collect();
        if let Some(error) = chosen.iter().find_map(Candidate::obstacle) {
            return Err(error.message.clone());
        }
        let mut skipped: IndexMap<String, Reason> =
            chosen.iter().flat_map(|it| it.skipped.clone()).collect();
        // A job that the user has broken since is for `build` to report.
        skipped.retain(|job, _| {
            self.jobs
                .keys()
                .any(|it| job == it || job.starts_with(&format!("{it}.")))
        });

        let mut lines: Vec<String> = self.lines.iter().map(|line| (*line).to_owned()).collect();
        let (mut paths, mut news) = (selected.to_vec(), Vec::new());
        for (name, &line) in &self.workflows {
            let Some(candidate) = weigh(&path_of(name)) else {
                continue;
            };
            if candidate.would_join(&chosen) {
                lines[line] = self.line(&format!("  {},", toml_text(name)));
                news.push(format!("Brought back {name}."));
                paths.push(candidate.path);
                skipped.extend(candidate.skipped);
            } else if let Some(reason) = &candidate.left_out {
                lines[line] = self.line(&switched_off(name, reason));
                news.push(format!("{name} stays left out: {reason}."));
            }
        }
        for (job, &line) in &self.jobs {
            let is_named = |it: &Reason| self.lines[line].contains(&it.to_string());
            let need = skipped.keys().cloned().map(Reason::Needs).find(is_named);
            if let Some(need) = need {
                skipped.insert(job.clone(), need);
            } else if !skipped.contains_key(job) {
                self.remove_skip(line, &mut lines);
                news.push(format!("Brought back the job {job}."));
            }
        }
        for (job, reason) in &skipped {
            self.put_skip(job, reason, &mut lines);
            if self.jobs.get(job).is_none_or(|line| self.waits(*line)) {
                news.push(format!("The job {job} stays left out: {reason}."));
            }
        }
        paths.sort();
        paths.dedup();
        let text = lines.concat();
        Ok(Revision { text, paths, news })
    }

    fn waits(&self, line: usize) -> bool {
        self.lines[line].contains(BRINGS_IT_BACK)
    }

    /// The table goes too, unless the user has added to it.
    fn remove_skip(&self, line: usize, lines: &mut [String]) {
        let is_blank = |number: usize| self.lines.get(number).is_none_or(|it| it.trim().is_empty());
        let mut rest = self.lines[line + 1..].iter().map(|it| it.trim());
        let next = rest.find(|it| !it.is_empty() && !it.starts_with('#'));
        let is_alone =
            self.lines[line - 1].starts_with('[') && next.is_none_or(|it| it.starts_with('['));
        let first = line - usize::from(is_alone);
        let last = line + usize::from(is_alone && is_blank(line + 1));
        lines
            .iter_mut()
            .take(last + 1)
            .skip(first)
            .for_each(String::clear);
    }

    fn put_skip(&self, job: &str, reason: &Reason, lines: &mut Vec<String>) {
        let entry = self.line(&skip(reason));
        let is_its_heading =
            |line: &&str| job_of_heading(line).is_some_and(|it| it.eq_ignore_ascii_case(job));
        if let Some(&line) = self.jobs.get(job) {
            // A job that has another error gets no copies, and is not to ask for them again.
            if self.waits(line) || !reason.wants_copy() {
                lines[line] = entry;
            }
        } else if let Some(line) = self.lines.iter().position(is_its_heading) {
            lines[line] = self.line(self.lines[line].trim_end()) + &entry;
        } else {
            lines.extend([self.line(""), self.line(&heading("jobs", job)), entry]);
        }
    }

    /// With the line end that the config has.
    fn line(&self, text: &str) -> String {
        let is_dos = self.lines[0].ends_with("\r\n");
        printable(text) + if is_dos { "\r\n" } else { "\n" }
    }
}

fn without_skips<'j>(site: &Site, jobs: impl Iterator<Item = &'j String>) -> Site {
    let mut site = site.clone();
    for job in jobs {
        site.jobs
            .entry(job.clone())
            .and_modify(|it| it.skip = false);
    }
    site
}

fn job_of_heading(line: &str) -> Option<String> {
    let document: toml::Table = line.parse().ok()?;
    document.get("jobs")?.as_table()?.keys().next().cloned()
}

fn workflow_of_entry(code: &str) -> Option<String> {
    let name = code.trim().strip_prefix('#')?.strip_suffix(',')?;
    serde_json::from_str(name).ok()
}

fn workflow_of(job: &str) -> &str {
    job.split('/').next().unwrap_or(job)
}

fn path_of(name: &str) -> String {
    format!("{USUAL_FOLDER}/{name}")
}
