# shellcheck shell=bash
# requires: driver/backend/asked driver/backend/queue driver/environment
# embed: WF_TIME_LIMIT_AWK driver/backend/time-limit.awk

# Slurm accepts a job that is longer than its limit, and then never starts it.
WF_SITE_LIMITS=
WF_SITE_LIMITS_STATUS= # Empty until Slurm has been asked.
declare -A WF_TIME_LIMITS=()

# Sets REPLY to the minutes that a leg is cut down to, or to nothing. If it needs more than the limit,
# this fails and REPLY says so. A time in another form, or from the user's flags, is left to Slurm.
fit_time() {
  local place=$1 minutes=${WF_ASKED[time]-} spare=${WF_LEG_SPARE[${WF_SPEC_OF[$1]}]} limit source
  local given=("${WF_MORE_FLAGS[@]:${#WF_LEG_FLAGS[@]}}")
  REPLY=
  [[ $minutes == +([0-9]) && " ${given[*]} " != *' '@(-t|--time[=\ ])* ]] || return 0
  find_time_limit "$place" "$minutes"
  read -r limit source <<<"$REPLY"
  if [[ -z $limit ]] || ((minutes <= limit)); then
    REPLY=
  elif [[ $spare == any ]] || ((minutes - spare <= limit)); then
    REPLY=$limit
  else
    REPLY="its time limit of $((minutes - spare)) minutes is more than $source, which is $limit minutes"
    return 1
  fi
}

# Sets REPLY to `MINUTES SOURCE`, or to nothing.
find_time_limit() {
  local place=$1 minutes=$2 partitions=${WF_ASKED[partition]-} limit
  local key="$minutes $partitions ${WF_ASKED[qos]-} ${WF_ASKED[account]-}"
  if [[ -z ${WF_TIME_LIMITS[$key]+known} ]]; then
    learn_site_limits
    limit=$(print_time_limit "$partitions")
    # Some sites choose the partition by the time that is asked for.
    if [[ -z $partitions && $limit ]] && ((${limit%% *} < minutes)) && find_routed_partition "$place"; then
      limit=$(print_time_limit "$REPLY")
    fi
    WF_TIME_LIMITS[$key]=$limit
  fi
  REPLY=${WF_TIME_LIMITS[$key]}
}

print_time_limit() {
  local partitions=$1
  awk -v partitions="$partitions" -v qos="${WF_ASKED[qos]-}" -v account="${WF_ASKED[account]-}" \
    "$WF_TIME_LIMIT_AWK" <<<"$WF_SITE_LIMITS"
}

find_routed_partition() {
  local place=$1 said
  find_script "${WF_SPEC_OF[$place]}"
  said=$(exec_as_submitter sbatch --test-only "${WF_MORE_FLAGS[@]}" "$REPLY" 2>&1 </dev/null)
  [[ $said =~ \ in\ partition\ ([^[:space:]]+) ]] && REPLY=${BASH_REMATCH[1]}
}

# Fails if accounting has limits, and does not tell them.
learn_site_limits() {
  if [[ -z $WF_SITE_LIMITS_STATUS ]]; then
    WF_SITE_LIMITS=$(print_site_limits 2>/dev/null)
    WF_SITE_LIMITS_STATUS=$?
  fi
  return "$WF_SITE_LIMITS_STATUS"
}

print_site_limits() {
  local config accounting=(timeout 10 sacctmgr --noheader --parsable2 show)
  config=$(ask_slurm timeout 10 scontrol show config) || return 0
  echo "$config"
  ask_slurm timeout 10 scontrol --all --oneliner show partition
  [[ $config =~ AccountingStorageEnforce\ *=\ [a-z,]*limits ]] || return 0
  "${accounting[@]}" qos format=name,maxwall,flags &&
    "${accounting[@]}" user "$(id -un)" withassoc format=cluster,defaultaccount,account,partition,defaultqos,qos,maxwall
}
