//! Finds the jobs that `needs` names, and refuses cycles.

use std::collections::{HashMap, VecDeque};

use indexmap::IndexMap;

use super::reader::{Reader, suggest};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Span, Spanned};

pub struct JobNeeds<'a> {
    pub id: &'a str,
    pub needs: Vec<Spanned<String>>,
}

/// For each job, the positions of those that it needs, with where it says so.
type Edges = Vec<IndexMap<usize, Span>>;

impl Reader<'_> {
    /// Each job's needs, without repeats and spelt as their ids are; `None` if one is at fault.
    pub fn resolve_needs(&mut self, jobs: &[JobNeeds]) -> Vec<Option<Vec<Spanned<String>>>> {
        let ids: Vec<_> = jobs.iter().map(|job| job.id).collect();
        let keys = ids.iter().map(|id| id.to_uppercase());
        let positions: HashMap<_, _> = keys.zip(0..).collect();

        let mut is_sound = vec![true; jobs.len()];
        let mut edges: Edges = vec![IndexMap::new(); jobs.len()];
        for (position, job) in jobs.iter().enumerate() {
            for need in &job.needs {
                if let Some(&needed) = positions.get(&need.value.to_uppercase()) {
                    edges[position].entry(needed).or_insert(need.span);
                } else {
                    self.unknown_job(need, &ids);
                    is_sound[position] = false;
                }
            }
        }

        for position in unordered(&edges) {
            if let Some(cycle) = cycle_through(position, &edges) {
                let names: Vec<_> = cycle.iter().map(|job| format!("`{}`", ids[*job])).collect();
                let message = format!("these jobs form a cycle: {}", names.join(" needs "));
                let error = Diagnostic::new(Code::NeedsCycle, message);
                let span = edges[position][&cycle[1]];
                self.report(error.at(span).help("remove one of these `needs`"));
                is_sound[position] = false;
            }
        }

        let spell = |(needed, span): (usize, Span)| Spanned::new(ids[needed].to_owned(), span);
        let needs = edges.into_iter().zip(is_sound);
        needs
            .map(|(needs, is_sound)| is_sound.then(|| needs.into_iter().map(spell).collect()))
            .collect()
    }

    fn unknown_job(&mut self, need: &Spanned<String>, ids: &[&str]) {
        let message = format!("the workflow has no job `{}`", need.value);
        let error = Diagnostic::new(Code::UnknownJob, message).at(need.span);
        if self.has_said_enough() {
            self.report(error);
        } else {
            self.report(error.help(suggest(&need.value, ids)));
        }
    }
}

/// The jobs that can never start: those in a cycle, and those that wait for one.
fn unordered(edges: &Edges) -> Vec<usize> {
    let mut dependents = vec![Vec::new(); edges.len()];
    for (job, needs) in edges.iter().enumerate() {
        for needed in needs.keys() {
            dependents[*needed].push(job);
        }
    }
    let mut waiting: Vec<_> = edges.iter().map(IndexMap::len).collect();
    let mut ready: Vec<_> = (0..edges.len()).filter(|job| waiting[*job] == 0).collect();
    while let Some(job) = ready.pop() {
        for &dependent in &dependents[job] {
            waiting[dependent] -= 1;
            if waiting[dependent] == 0 {
                ready.push(dependent);
            }
        }
    }
    (0..edges.len()).filter(|job| waiting[*job] > 0).collect()
}

/// The shortest chain of needs from `start` back to itself, with `start` at both ends.
fn cycle_through(start: usize, edges: &Edges) -> Option<Vec<usize>> {
    let mut reached_from = vec![None; edges.len()];
    let mut queue = VecDeque::from([start]);
    while reached_from[start].is_none() {
        let job = queue.pop_front()?;
        for &needed in edges[job].keys() {
            if reached_from[needed].is_none() {
                reached_from[needed] = Some(job);
                queue.push_back(needed);
            }
        }
    }
    let mut cycle = vec![start];
    let mut job = reached_from[start]?;
    while job != start {
        cycle.push(job);
        job = reached_from[job]?;
    }
    cycle.push(start);
    cycle.reverse();
    Some(cycle)
}
