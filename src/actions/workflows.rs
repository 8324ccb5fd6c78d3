//! Reusable workflows of other repositories that have a one-job stand-in under `templates/workflows`.

const WORKFLOWS: &[(&str, &str)] = &[
    (
        "pytorch/test-infra/.github/workflows/linux_job.yml",
        include_str!("../../templates/workflows/linux_job.yml"),
    ),
    (
        "pytorch/test-infra/.github/workflows/linux_job_v2.yml",
        include_str!("../../templates/workflows/linux_job_v2.yml"),
    ),
];

/// The YAML of the built-in workflow that a job's `uses` names, with or without its `@ref`.
pub fn workflow(uses: &str) -> Option<&'static str> {
    let name = super::name_of(uses);
    WORKFLOWS
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, text)| *text)
}
