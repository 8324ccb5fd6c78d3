# Stands in for pytorch/test-infra's macos_job and windows_job, so that their callers are left out.
on:
  workflow_call:
    inputs:
      binary-matrix: { type: string }
      continue-on-error: { type: boolean }
      default-packages: { type: string }
      download-artifact: { type: string }
      fetch-depth: { type: number }
      gpu-arch-type: { type: string }
      gpu-arch-version: { type: string }
      job-name: { type: string }
      python-version: { type: string }
      ref: { type: string }
      repository: { type: string }
      runner: { type: string }
      script: { type: string }
      secrets-env: { type: string }
      submodules: { type: string }
      test-infra-ref: { type: string }
      test-infra-repository: { type: string }
      timeout: { type: number }
      upload-artifact: { type: string }
      upload-artifact-to-s3: { type: boolean }

# src/actions/workflows.rs appends `runs-on`.
jobs:
  job:
    steps:
      - run: ${{ inputs.script }}
