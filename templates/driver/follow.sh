# shellcheck shell=bash
# requires: driver/settle driver/progress driver/summary

# Moves the run on and shows it, until it is over. The back end is asked once in ten seconds.
follow_run() {
  local ticks=0 checked=$SECONDS
  catch_interrupts
  start_and_show

  until run_is_over; do
    [[ -z $WF_INTERRUPTED ]] || stop_following
    if ((SECONDS - checked > 10)); then
      erase_live_table
      check_run
      checked=$SECONDS
      start_and_show
    elif backend collect || ((++ticks % 25 == 0)); then
      settle
      start_and_show
    elif ((SECONDS < 120)); then
      pause 0.02
    else
      pause 0.2 # A long run is looked at less often, to spare the shared disk.
    fi
  done
  await_local_processes
  read_states
  show_progress final
  summarise_run
}

start_and_show() {
  backend start
  show_progress
}

# Nothing runs a local run once its leader has gone, and a runner's signal means to cancel.
stop_following() {
  forget_interrupt
  if { is_leader && ! backend has_queue; } || [[ $WF_UNDER_RUNNER ]]; then
    cancel_part . 'cancelled by the user'
    return
  fi
  make_command wait
  printf '\nRun %s goes on. Follow it: %s\n' "${WF_MANIFEST[id]}" "$REPLY"
  make_command cancel
  echo "Cancel it: $REPLY"
  exit 130
}
