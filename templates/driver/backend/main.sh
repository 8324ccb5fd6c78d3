# shellcheck shell=bash
# requires: store/files driver/backend/slurm driver/backend/local

# A back end starts legs and ends them. Each has these functions, with its name in front:
#
#   check                   ends the program if it cannot run the table's jobs from here
#   has_queue               whether it can hold a leg back until others have ended
#   submit PLACE [AFTER]    sets REPLY to the job's id; fails if there is none, and closes a leg that it refuses
#   list                    finds out which jobs there are, and fails if it cannot tell
#   has_job PLACE           whether the last listing had the leg's job
#   explain_loss PLACE      sets REPLY to `STATE REASON` for a leg whose job is gone
#   cancel PLACE...         ends the legs' jobs, and fails if that must be asked again
#   signal PLACE...         the same, but leaves them time to clean up
#   start                   for a follower: starts the legs that are due
#   collect                 for a follower: succeeds if it has seen a job end
backend() {
  local request=$1
  shift
  "${WF_MANIFEST[backend]}_$request" "$@"
}
