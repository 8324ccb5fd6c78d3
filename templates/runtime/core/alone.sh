# shellcheck shell=bash
# requires: runtime/core/git runtime/core/event runtime/core/given runtime/core/state runtime/core/about
# requires: runtime/core/signals runtime/core/log store/leg

# Started by plain sbatch or bash, a script makes a run of its own.
wf_start_alone() {
  wf_catch_signals
  wf_start_log
  trap wf_stop_log EXIT
  wf_find_repository "$PWD"
  wf_take_environment wf_set_secret
  wf_mask_secrets
  about
  # only-for: wf_needs_a_run
  if [[ $WF_NOT_ALONE && -z ${WF_PULLING-} ]]; then
    wf_die "this job cannot run alone, as $WF_NOT_ALONE; run: make -C slurm/$WF_WORKFLOW/$WF_FOLDER"
  fi

  wf_find_state
  wf_make_home
  wf_open_lone_run "$WF_HOME" "$WF_RUN_ID"
  trap - EXIT
}
