//! The actions and workflows that are left out with a warning, and those that cannot run without Docker.
//!
//! An action belongs in the first table if no later step rests on its work. One that can fail a job
//! is also in `checks`. Names are in lower case, and `/*` stands for every action of a repository.

use super::Known;

pub fn lookup(name: &str) -> Option<Known> {
    let is_among = |patterns: &[&str]| patterns.iter().any(|pattern| matches(pattern, name));
    if name.starts_with("docker://") || is_among(NEEDS_DOCKER) {
        return Some(Known::NeedsDocker);
    }
    LEFT_OUT
        .iter()
        .find(|(_, patterns)| is_among(patterns))
        .map(|(reason, _)| Known::LeftOut(reason))
}

pub fn matches(pattern: &str, name: &str) -> bool {
    match pattern.strip_suffix("/*") {
        Some(repository) => name
            .strip_prefix(repository)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
        None => pattern == name,
    }
}

const LEFT_OUT: &[(&str, &[&str])] = &[
    (
        "it sends a notification",
        &[
            "8398a7/action-slack",
            "act10ns/slack",
            "appleboy/telegram-action",
            "archive/github-actions-slack",
            "dawidd6/action-send-mail",
            "foxundermoon/feishu-action",
            "huggingface/hf-workflows/.github/actions/post-slack",
            "ilshidur/action-discord",
            "ravsamhq/notify-slack-action",
            "rtcamp/action-slack-notify",
            "sarisia/actions-status-discord",
            "slackapi/slack-github-action",
            "tsickert/discord-webhook",
            "voxmedia/github-action-slack-notify-build",
            "zulip/github-actions-zulip/*",
        ],
    ),
    (
        "it only talks to GitHub",
        &[
            "actions-cool/issues-helper",
            "actions-cool/maintain-one-comment",
            "actions-ecosystem/action-add-labels",
            "actions-ecosystem/action-remove-labels",
            "actions/add-to-project",
            "actions/create-github-app-token",
            "actions/delete-package-versions",
            "actions/dependency-review-action",
            "actions/first-interaction",
            "actions/github-script",
            "actions/labeler",
            "actions/stale",
            "amannn/action-semantic-pull-request",
            "andymckay/cancel-action",
            "andymckay/labeler",
            "benc-uk/workflow-dispatch",
            "contributor-assistant/github-action",
            "dependabot/fetch-metadata",
            "dessant/lock-threads",
            "github/issue-labeler",
            "hmarr/auto-approve-action",
            "jasonetco/create-an-issue",
            "marocchino/sticky-pull-request-comment",
            "mshick/add-pr-comment",
            "myrotvorets/set-commit-status-action",
            "nv-gha-runners/get-pr-info",
            "octokit/graphql-action",
            "octokit/request-action",
            "peter-evans/close-issue",
            "peter-evans/create-issue-from-file",
            "peter-evans/create-or-update-comment",
            "peter-evans/create-pull-request",
            "peter-evans/enable-pull-request-automerge",
            "peter-evans/find-comment",
            "peter-evans/repository-dispatch",
            "peter-evans/slash-command-dispatch",
            "ribtoks/tdg-github-action",
            "rokroskar/workflow-run-cleanup-action",
            "sibz/github-status-action",
            "styfle/cancel-workflow-action",
            "thollander/actions-comment-pull-request",
            "tibdex/github-app-token",
            "usthe/issues-translate-action",
            "xt0rted/pull-request-comment-branch",
        ],
    ),
    (
        "it pushes to GitHub",
        &[
            "ad-m/github-push-action",
            "cpina/github-action-push-to-another-repository",
            "endbug/add-and-commit",
            "stefanzweifel/git-auto-commit-action",
        ],
    ),
    (
        "it publishes a report",
        &[
            "5monkeys/cobertura-action",
            "apbard/pytest-benchmark-commenter",
            "benchmark-action/github-action-benchmark",
            "codacy/codacy-coverage-reporter-action",
            "codecov/codecov-action",
            "codecov/test-results-action",
            "coverallsapp/github-action",
            "dorny/test-reporter",
            "enricomi/publish-unit-test-result-action/*",
            "github/codeql-action/*",
            "mikepenz/action-junit-report",
            "mishakav/pytest-coverage-comment",
            "orgoro/coverage",
            "ossf/scorecard-action",
            "pmeier/pytest-results-action",
            "py-cov-action/python-coverage-comment-action",
            "pytorch/test-infra/.github/actions/gather-benchmark-metadata",
            "pytorch/test-infra/.github/actions/gather-dependencies",
            "pytorch/test-infra/.github/actions/gather-runners-info",
            "pytorch/test-infra/.github/actions/upload-benchmark-results",
            "pytorch/test-infra/.github/actions/upload-claude-usage",
            "pytorch/test-infra/.github/workflows/upload_benchmark_results.yml",
            "rubbaboy/byob",
            "schneegans/dynamic-badges-action",
            "sonarsource/sonarcloud-github-action",
            "sonarsource/sonarqube-scan-action",
            "test-summary/action",
        ],
    ),
    (
        "it publishes a release or a site",
        &[
            "actions/attest-build-provenance",
            "actions/configure-pages",
            "actions/create-release",
            "actions/deploy-pages",
            "actions/upload-pages-artifact",
            "actions/upload-release-asset",
            "googleapis/release-please-action",
            "huggingface/doc-builder/.github/workflows/upload_pr_documentation.yml",
            "jamesives/github-pages-deploy-action",
            "mhausenblas/mkdocs-deploy-gh-pages",
            "ncipollo/release-action",
            "peaceiris/actions-gh-pages",
            "pypa/gh-action-pypi-publish",
            "release-drafter/release-drafter",
            "sigstore/gh-action-sigstore-python",
            "softprops/action-gh-release",
            "svenstaro/upload-release-action",
        ],
    ),
    (
        "it only talks to a web service",
        &[
            "anthropics/claude-code-action",
            "buildkite/trigger-pipeline-action",
            "convictional/trigger-workflow-and-wait",
            "enricomi/download-buildkite-artifact-action",
            "enricomi/trigger-pipeline-action",
            "google-github-actions/upload-cloud-storage",
            "jakejarvis/s3-sync-action",
            "pytorch/test-infra/.github/actions/upload-artifact-s3",
            "seemethere/upload-artifact-s3",
            "wearerequired/git-mirror-action",
        ],
    ),
    (
        "it signs in to a cloud service",
        &[
            "aws-actions/amazon-ecr-login",
            "aws-actions/configure-aws-credentials",
            "azure/login",
            "google-github-actions/auth",
        ],
    ),
    (
        "it looks after a hosted runner",
        &[
            "adityagarg8/remove-unwanted-software",
            "al-cheb/configure-pagefile-action",
            "catchpoint/workflow-telemetry-action",
            "easimon/maximize-build-space",
            "endersonmenezes/free-disk-space",
            "huggingface/tailscale-action",
            "insightsengineering/disk-space-reclaimer",
            "jlumbroso/free-disk-space",
            "lhotari/action-upterm",
            "mxschmitt/action-tmate",
            "nv-gha-runners/setup-proxy-cache",
            "pierotofy/set-swap-space",
            "pytorch/test-infra/.github/actions/check-disk-space",
            "pytorch/test-infra/.github/actions/chown-directory",
            "pytorch/test-infra/.github/actions/cleanup-runner",
            "pytorch/test-infra/.github/actions/setup-ssh",
            "pytorch/test-infra/.github/actions/teardown-linux",
            "step-security/harden-runner",
        ],
    ),
    (
        "it only prepares Docker, which no job here can use",
        &[
            "azure/docker-login",
            "crazy-max/ghaction-docker-meta",
            "docker/login-action",
            "docker/metadata-action",
            "docker/setup-buildx-action",
            "docker/setup-qemu-action",
            "satackey/action-docker-layer-caching",
        ],
    ),
    ("it only keeps a cache on GitHub", &["swatinem/rust-cache"]),
];

const NEEDS_DOCKER: &[&str] = &[
    "addnab/docker-run-action",
    "docker/bake-action",
    "docker/build-push-action",
    "hadolint/hadolint-action",
    "maxymvlasov/dive-action",
    "pypa/cibuildwheel",
    "pytorch/test-infra/.github/actions/calculate-docker-image",
    "pytorch/test-infra/.github/actions/pull-docker-image",
    "super-linter/super-linter/*",
    "trufflesecurity/trufflehog",
];
