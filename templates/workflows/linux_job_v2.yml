# Stands in for the workflow of this name in pytorch/test-infra: a script, run in a checkout in a
# container. What the original does to look after its own runners has no part here.
on:
  workflow_call:
    inputs:
      script: { type: string, default: python setup.py bdist_wheel }
      timeout: { type: number, default: 30 }
      continue-on-error: { type: boolean, default: false }
      runner: { type: string, default: linux.2xlarge }
      run-with-docker: { type: boolean, default: true }
      docker-image: { type: string, default: pytorch/almalinux-builder }
      gpu-arch-type: { type: string, default: cpu }
      gpu-arch-version: { type: string }
      repository: { type: string }
      ref: { type: string }
      fetch-depth: { type: number, default: 1 }
      submodules: { type: string }
      secrets-env: { type: string }
      download-artifact: { type: string }
      upload-artifact: { type: string }
      # These change nothing on a cluster. An artifact meant for S3 is kept with the others.
      docker-build-dir: { type: string }
      job-name: { type: string }
      no-sudo: { type: boolean }
      test-infra-ref: { type: string }
      test-infra-repository: { type: string }
      upload-artifact-to-s3: { type: boolean }
      use-custom-docker-registry: { type: boolean }

jobs:
  job:
    runs-on: ${{ inputs.runner }}
    timeout-minutes: ${{ inputs.timeout }}
    container: >-
      ${{ inputs.run-with-docker && (
      inputs.gpu-arch-type == 'rocm'
      && format('pytorch/manylinux2_28-builder:rocm{0}', inputs.gpu-arch-version)
      || inputs.docker-image == 'pytorch/almalinux-builder'
      && format('{0}:{1}{2}', inputs.docker-image, inputs.gpu-arch-type, inputs.gpu-arch-version)
      || inputs.docker-image
      ) || '' }}
    steps:
      - name: Check out
        uses: actions/checkout@v4
        with:
          repository: ${{ inputs.repository }}
          ref: ${{ inputs.ref || inputs.repository && github.ref || '' }}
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
          link "$GITHUB_WORKSPACE" "/${{ inputs.repository || github.repository }}"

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
          for file in dist/*.whl artifacts-to-be-uploaded/*; do
            mv -v "$file" "$RUNNER_ARTIFACT_DIR/"
          done

      - name: Upload the artifact
        if: always() && inputs.upload-artifact != ''
        uses: actions/upload-artifact@v3
        with:
          name: ${{ inputs.upload-artifact }}
          path: ${{ env.RUNNER_ARTIFACT_DIR }}
          if-no-files-found: error
