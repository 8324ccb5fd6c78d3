# Stands in for the workflow of this name in pytorch/test-infra: a script, run in a checkout in a
# container. What the original does to look after its own runners has no part here.
on:
  workflow_call:
    inputs:
      script: { type: string, default: python setup.py bdist_wheel }
      timeout: { type: number, default: 30 }
      continue-on-error: { type: boolean, default: false }
      runner: { type: string, default: linux.2xlarge }
      docker-image: { type: string, default: pytorch/almalinux-builder }
      gpu-arch-type: { type: string, default: cpu }
      gpu-arch-version: { type: string, default: "" }
      repository: { type: string, default: "" }
      ref: { type: string, default: "" }
      fetch-depth: { type: number, default: 1 }
      submodules: { type: string, default: "" }
      download-artifact: { type: string, default: "" }
      upload-artifact: { type: string, default: "" }

jobs:
  job:
    runs-on: ${{ inputs.runner }}
    timeout-minutes: ${{ inputs.timeout }}
    container: ${{ inputs.docker-image }}
    steps:
      - uses: actions/checkout@v4
      - run: ${{ inputs.script }}
