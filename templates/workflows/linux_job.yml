# Stands in for pytorch/test-infra's linux_job workflows: a script, run in a checkout in a container.
# What the originals do to look after their own runners has no part here.
jobs:
  job:
    runs-on: ${{ inputs.runner }}
    timeout-minutes: ${{ inputs.timeout }}
    container: >-
      ${{ inputs.run-with-docker && (
      inputs.docker-image == inputs.builder-image
      && format('{0}:{1}{2}', inputs.builder-image, inputs.gpu-arch-type, inputs.gpu-arch-version)
      || inputs.docker-image
      ) || '' }}
    steps:
      - name: Check out
        uses: actions/checkout@v4
        with:
          repository: ${{ inputs.repository }}
          ref: ${{ inputs.ref }}
          fetch-depth: ${{ inputs.fetch-depth }}
          submodules: ${{ inputs.submodules }}

      - name: Set up folders and secrets
        uses: pytorch/test-infra/.github/actions/setup-linux@main
        with:
          secrets: ${{ inputs.secrets-env || '*' }}

      - name: Link the paths that scripts expect
        if: inputs.run-with-docker
        run: |
          link() {
            { mkdir -p "${2%/*}/" && ln -sT "$1" "$2"; } || echo "::warning::$2 does not lead to $1"
          }
          link "$RUNNER_ARTIFACT_DIR" /artifacts
          link "$RUNNER_TEST_RESULTS_DIR" /test-results
          link "$RUNNER_DOCS_DIR" /docs
          link "$GITHUB_WORKSPACE" /work
          link "$GITHUB_WORKSPACE" "/${{ inputs.repository || '$GITHUB_REPOSITORY' }}"

      - name: Download the artifact
        if: inputs.download-artifact != ''
        uses: actions/download-artifact@v4
        with:
          name: ${{ inputs.download-artifact }}
          path: ${{ env.RUNNER_ARTIFACT_DIR }}

      - name: Run the script
        continue-on-error: ${{ inputs.continue-on-error }}
        shell: bash
        env:
          PR_NUMBER: ${{ github.event.pull_request.number }}
        run: |
          set -u
          ${{ inputs.run-with-docker && 'eval "$(conda shell.bash hook)"; set -x' || '' }}
          ${{ inputs.script }}

      - name: Gather the artifact
        if: always() && inputs.upload-artifact != ''
        shell: bash
        run: |
          shopt -s nullglob
          for file in dist/*.whl {.,"$RUNNER_TEMP"}/artifacts-to-be-uploaded/*; do
            mv -v "$file" "$RUNNER_ARTIFACT_DIR/"
          done

      - name: Upload the artifact
        if: always() && inputs.upload-artifact != ''
        uses: actions/upload-artifact@v3
        with:
          name: ${{ inputs.upload-artifact }}
          path: ${{ env.RUNNER_ARTIFACT_DIR }}
          if-no-files-found: error

# src/actions/workflows.rs appends the inputs whose defaults differ between the versions.
on:
  workflow_call:
    inputs:
      script: { type: string, default: python setup.py bdist_wheel }
      continue-on-error: { type: boolean, default: false }
      run-with-docker: { type: boolean, default: true }
      gpu-arch-type: { type: string, default: cpu }
      gpu-arch-version: { type: string }
      repository: { type: string }
      ref: { type: string }
      fetch-depth: { type: number, default: 1 }
      submodules: { type: string }
      secrets-env: { type: string }
      download-artifact: { type: string }
      upload-artifact: { type: string }
      # These have no effect. An artifact meant for S3 is kept with the others.
      checkout-mode: { type: string }
      docker-build-dir: { type: string }
      job-name: { type: string }
      no-sudo: { type: boolean }
      single-branch: { type: boolean }
      test-infra-ref: { type: string }
      test-infra-repository: { type: string }
      upload-artifact-to-s3: { type: boolean }
      use-custom-docker-registry: { type: boolean }
