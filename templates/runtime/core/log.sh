# shellcheck shell=bash
# embed: WF_LOG_FILTER runtime/core/log.awk

WF_MASKS=()
WF_LOG_STATE=flushed

# Sends all later output through one filter, which masks secrets and obeys workflow commands.
wf_start_log() {
  WF_TOKEN=::wf2slurm-$RANDOM$RANDOM$RANDOM$RANDOM
  exec {WF_RAW_LOG}>&1
  coproc WF_FILTER {
    # The filter must outlive a cancellation, to show the steps that clean up.
    trap '' TERM INT HUP
    wf_filter 2>&1 1>&"$WF_RAW_LOG"
  }
  local input=${WF_FILTER[1]}
  exec {WF_LOG_ANSWERS}<&"${WF_FILTER[0]}" 1>&"$input" 2>&1 {input}>&-
  echo "$WF_TOKEN"
}

# A write per line would be slow, so line ends are hidden and awk gets pieces of up to 4 kB.
# A piece also ends at a tick, which keeps the log live, and where the stream has a \035.
wf_filter() {
  {
    exec {WF_TICKS}> >(wf_tick)
    LC_ALL=C exec stdbuf -o0 tr '\n\r\0\035' '\034\036 \n'
  } |
    LC_ALL=C stdbuf -oL fold -b -w 4000 |
    { LC_ALL=C "${WF_LIVE_AWK[@]}" "$WF_LOG_FILTER" || echo failed >&2; }
}

# Prints ten empty lines a second, until its input closes.
wf_tick() {
  while read -rt 0.1 _; (($? > 128)); do
    echo || return
  done
}

# Returns once the filter has caught up, or fails if it cannot write.
wf_flush_log() {
  [[ $WF_LOG_STATE == flushed ]] || return 1
  printf '%s flush\n\035' "$WF_TOKEN" || return
  until read -r -u "$WF_LOG_ANSWERS" WF_LOG_STATE; do
    (($? > 128)) || return 1
  done
  [[ $WF_LOG_STATE == flushed ]]
}

wf_stop_log() {
  wf_flush_log
  exec 1>&"$WF_RAW_LOG" 2>&1
}

# The filter sees lines, so each line of a value is a mask of its own.
wf_mask() {
  local line
  while read -r line; do
    [[ $line ]] || continue
    WF_MASKS+=("$line")
    echo "$WF_TOKEN mask $line"
  done <<<"${1//$'\r'/$'\n'}"
}

wf_mask_secrets() {
  local secret encoded
  for secret in "${WF_SECRETS[@]}"; do
    wf_mask "$secret"
    # The last characters of base64 depend on what follows the secret.
    encoded=$(printf %s "$secret" | base64 -w 0)
    ((${#secret} < 6)) || wf_mask "${encoded:0:${#secret}*4/3}"
  done
}

wf_is_secret() {
  local secret
  for secret in "${WF_SECRETS[@]}"; do
    [[ $1 != "$secret" ]] || return 0
  done
  return 1
}

wf_holds_secret() {
  local mask
  for mask in "${WF_MASKS[@]}"; do
    [[ $1 != *"$mask"* ]] || return 0
  done
  return 1
}

# Copies its input with masks applied, for text that is kept outside the log.
wf_masked() {
  {
    echo "$WF_TOKEN"
    printf '%s\n' "${WF_MASKS[@]/#/$WF_TOKEN mask }" "::stop-commands::$WF_TOKEN"
    cat
  } | wf_filter
}

# Sets REPLY to text that is fit for one field of a status line.
wf_one_line() {
  REPLY=$1
  if wf_holds_secret "$REPLY"; then
    REPLY=$(wf_masked <<<"$REPLY")
  fi
  REPLY=${REPLY//[[:cntrl:]]/ }
}
