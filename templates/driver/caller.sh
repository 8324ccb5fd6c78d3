# shellcheck shell=bash
# requires: runtime/core/shell store/files store/leg

# Who is moving the run on: a user's command, or a job, whose Slurm id is then WF_OWN_JOB.
WF_OWN_JOB=
WF_IS_VISITOR= # The run is a colleague's, and is only read.
WF_INTERRUPTED=

act_for_job() { WF_OWN_JOB=$1; }
act_as_visitor() { WF_IS_VISITOR=1; }

# The leader is the `make` that began the attempt.
is_leader() { [[ ${WF_MANIFEST[leader]} == "process $WF_PROCESS" ]]; }

# A signal only leaves a note, so that it never comes between two writes that belong together.
catch_interrupts() { trap 'WF_INTERRUPTED=1' INT TERM HUP; }
forget_interrupt() { WF_INTERRUPTED=; }

# Sleeps without starting a program, on a pipe that never has anything to read. It takes a subshell:
# when the time is up before `read` begins, bash 5.2 goes on with random signals blocked.
exec {WF_PAUSE}<> <(:)
pause() {
  local seconds=$1
  (read -rt "$seconds" -u "$WF_PAUSE" _) || true
} 2>/dev/null

# poke RUN ATTEMPT REQUEST [ARGUMENT]...: has another run's own driver do something.
poke() {
  local run=$1 attempt=$2
  shift 2
  wf_call_driver_of "$run" "$attempt" "$WF_OWN_JOB" "$@"
}

# Whether `KIND HOST PID START` names a process that still runs. Only its own host can say no.
process_may_live() {
  local kind host pid REPLY
  read -r kind host pid _ <<<"$1"
  [[ $host != "$HOSTNAME" ]] || { wf_name_process "$pid" && [[ $1 == "$kind $REPLY" ]]; }
}
