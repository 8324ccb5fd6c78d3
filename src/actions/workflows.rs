//! Reusable workflows of other repositories that have a one-job stand-in under `templates/workflows`.

/// The versions of `linux_job` differ only in these defaults.
#[rustfmt::skip]
macro_rules! linux_job {
    (image: $image:literal, runner: $runner:literal, minutes: $minutes:literal) => {
        concat!(
            include_str!("../../templates/workflows/linux_job.yml"),
            "      builder-image: { type: string, default: ", $image, " }\n",
            "      docker-image: { type: string, default: ", $image, " }\n",
            "      runner: { type: string, default: ", $runner, " }\n",
            "      timeout: { type: number, default: ", $minutes, " }\n",
        )
    };
}

/// Its job is left out, as any is that runs on this system.
#[rustfmt::skip]
macro_rules! other_job {
    ($system:literal) => {
        concat!(
            include_str!("../../templates/workflows/other_job.yml"),
            "    runs-on: ", $system, "\n",
        )
    };
}

const WORKFLOWS: &[(&str, &str)] = &[
    (
        "pytorch/test-infra/.github/workflows/linux_job.yml",
        linux_job!(image: "pytorch/conda-builder", runner: "linux.2xlarge", minutes: 120),
    ),
    (
        "pytorch/test-infra/.github/workflows/linux_job_v2.yml",
        linux_job!(image: "pytorch/almalinux-builder", runner: "linux.2xlarge", minutes: 30),
    ),
    (
        "pytorch/test-infra/.github/workflows/linux_job_v3.yml",
        linux_job!(image: "pytorch/almalinux-builder", runner: "mt-l-x86iavx512-8-64", minutes: 30),
    ),
    (
        "pytorch/test-infra/.github/workflows/macos_job.yml",
        other_job!("macos"),
    ),
    (
        "pytorch/test-infra/.github/workflows/windows_job.yml",
        other_job!("windows"),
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
