# shellcheck shell=bash
# requires: driver/workflow driver/select

show_usage() {
  cat <<'HELP'
A workflow runs through make: make -C slurm/WORKFLOW help

  run.sh dispatch [EVENT] [OPTION]... [NAME=VALUE]...
      Submit the workflows that GitHub would start on the event (default: push), with make's variables.
      --wait          follow them, and fail if one does
      --local         run them on this machine
      --list          only name them
      --since=COMMIT  take the changed files from here
  run.sh scrontab
      Print the workflows' schedules as entries for scrontab.
HELP
}

show_help() {
  local folder=$1 spec declaration
  select_jobs "$folder" ''
  cat <<HELP
$WF_WORKFLOW_NAME ($WF_WORKFLOW_FILE)${folder:+, job $folder and the jobs that it needs}

Targets:
  run       submit, show progress, and fail if the run does (the default; Ctrl-C detaches)
  submit    submit and return
  local     run on this machine, without Slurm
  status    show each leg of the latest run
  logs      print its logs
  wait      follow it to its end
  cancel    cancel it
  rerun     run again what did not succeed, with its dependents
  shell     open a shell with a failed leg's resources, workspace and variables
  artifacts copy its artifacts to a folder
  pull      fetch images, and the packages of offline jobs, for nodes without internet
  clean     remove this workflow's finished runs
  help      show this

Variables, on make's command line:
  EVENT=NAME, PAYLOAD=FILE     the event (default: $WF_DEFAULT_EVENT) and its JSON
  SCHEDULE=CRON                with EVENT=schedule: which of the schedules
  INPUTS=FILE, INPUT_name=X    inputs; a file has NAME=value and NAME<<END entries
  VARS=FILE, VAR_NAME=X        the \`vars\` context
  SECRETS=FILE                 secrets; or SECRET_NAME, in the environment only
  LEG=NAME,PATTERN             only these legs, also with \`logs\` and \`rerun\`
  DIRTY=1                      test the working tree instead of HEAD
  STALE=1                      run the scripts although the workflows have changed since the build
  FORCE=1                      pass the job conditions that read only github, vars or inputs
  SBATCH_FLAGS=FLAGS           more flags for every sbatch call
  SBATCH_GPU_FLAGS=FLAGS       more flags for GPU jobs
  RUN=ID                       act on this run, not the latest
  FORMAT=tsv                   with \`make -s status\`: job, leg, state, Slurm id, reason
  TO=FOLDER, ARTIFACT=PATTERN  with \`artifacts\`: where to (default: artifacts-ID), and which
  FOLLOW=1                     with \`logs\`: keep printing until the legs end
  PULLED=1                     with \`clean\`: also remove the packages that \`pull\` has stored

Jobs and their legs:
HELP
  for spec in "${WF_JOB_SPECS[@]}"; do
    if [[ ${WF_LEGS[$spec]} == " ${WF_FOLDERS[$spec]}" ]]; then
      echo "  ${WF_FOLDERS[$spec]}"
    else
      echo "  ${WF_FOLDERS[$spec]}:${WF_LEGS[$spec]/ %/ known at run time}"
    fi
  done
  ((${#WF_DECLARED_INPUTS[@]} == 0)) || printf '\nInputs:\n'
  for declaration in "${WF_DECLARED_INPUTS[@]}"; do
    eval "echo ' ' $declaration"
  done
}
