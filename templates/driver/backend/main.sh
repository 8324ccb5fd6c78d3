# shellcheck shell=bash
# requires: store/files driver/backend/slurm driver/backend/local

# A back end starts legs and ends them. Each has these functions, with its name in front:
#
#   check                   ends the program if it cannot run the table's jobs from here
#   has_queue               whether it can hold a leg back until others have ended
#   submit PLACE [AFTER]    sets REPLY to the job's id. It fails for a leg that it has closed, and
#                           with WF_NOT_NOW for one that is to be held, for the reason in REPLY.
#   list                    finds out which jobs there are, and fails if it cannot tell
#   survey PLACE            notes what the last listing shows to be gone for the leg
#   explain_loss PLACE      sets REPLY to `STATE CAUSE REASON` for a leg whose job or try is gone
#   refuse PLACE            closes a leg that waits without hope; only for a back end with a queue
#   cancel PLACE...         ends the legs' jobs, and fails if that must be asked again
#   signal PLACE...         the same, but leaves them time to clean up
#   start                   for a follower: starts the legs that are due
#   collect                 for a follower: succeeds if it has seen a job end
backend() {
  local request=$1
  shift
  "${WF_MANIFEST[backend]}_$request" "$@"
}
