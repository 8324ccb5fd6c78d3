# shellcheck shell=bash
# requires: runtime/core/git runtime/core/shell

WF_CONFIGURED_STATE=

wf_state() { WF_CONFIGURED_STATE=$1; }

# Sets WF_STATE, and under it the folder of this repository's runs and its private WF_HOME.
wf_find_state() {
  WF_STATE=${WF2SLURM_STATE:-$WF_CONFIGURED_STATE}
  # only-for: wf_state
  if [[ -z ${WF2SLURM_STATE-} && $WF_STATE =~ ^(~|\$\{?([A-Za-z_][A-Za-z0-9_]*)\}?)(/.*)?$ ]]; then
    local variable=${BASH_REMATCH[2]:-HOME}
    [[ ${!variable-} ]] || wf_die "the state folder is $WF_STATE, but $variable is not set"
    WF_STATE=${!variable}${BASH_REMATCH[3]}
  fi
  WF_STATE=${WF_STATE:-${SCRATCH:+$SCRATCH/wf2slurm}}
  WF_STATE=${WF_STATE:-$HOME/.local/state/wf2slurm}
  [[ $WF_STATE == /* ]] || WF_STATE=$WF_TOP/$WF_STATE
  WF_STATE=$(realpath -m "$WF_STATE")
  WF_RUNS=$WF_STATE/${WF_REPOSITORY//[^A-Za-z0-9._-]/-}/runs
  WF_HOME=${WF_RUNS%/*}/private
  [[ ! -e $WF_HOME || -O $WF_HOME || -w $WF_HOME ]] || WF_HOME+=-$EUID # The first is a colleague's.
}

wf_make_home() {
  [[ -w $WF_RUNS && -d $WF_HOME ]] && return
  mkdir -p "$WF_RUNS" && (umask 077 && mkdir -p "$WF_HOME" && chmod go= "$WF_HOME") && [[ -w $WF_RUNS ]] && return
  wf_die "cannot write to the state folder $WF_STATE; set WF2SLURM_STATE, or \`state\` in the config"
}
