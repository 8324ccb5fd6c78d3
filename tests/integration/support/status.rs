//! Reads `make status FORMAT=tsv`.

use std::collections::BTreeMap;

use super::Repo;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub job: String,
    pub leg: String,
    pub state: String,
    pub slurm_id: String,
    pub reason: String,
}

impl Repo {
    /// One row for each leg of the latest run.
    pub fn status(&self, folder: &str) -> Vec<Row> {
        let printed = self.make(folder, &["status", "FORMAT=tsv"]).stdout;
        let rows = printed.lines().filter(|line| line.contains('\t'));
        rows.map(Row::parse).collect()
    }

    /// From job to state, for workflows whose jobs have one leg each.
    pub fn states(&self, folder: &str) -> BTreeMap<String, String> {
        let rows = self.status(folder).into_iter();
        rows.map(|row| (row.job, row.state)).collect()
    }
}

impl Row {
    fn parse(line: &str) -> Self {
        let mut fields = line.split('\t').map(str::to_owned);
        let mut next = || fields.next().unwrap_or_default();
        Self {
            job: next(),
            leg: next(),
            state: next(),
            slurm_id: next(),
            reason: next(),
        }
    }
}
