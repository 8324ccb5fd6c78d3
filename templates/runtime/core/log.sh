# shellcheck shell=bash
# requires: runtime/core/context
# embed: WF_LOG_FILTER runtime/core/log.awk

WF_MASKS=()
WF_LOG_PROBLEM=
WF_LOG_PATIENCE=120 # seconds

# Sends all later output through one filter, which masks secrets and obeys workflow commands.
wf_start_log() {
  WF_TOKEN=::wf2slurm-$RANDOM$RANDOM$RANDOM$RANDOM
  # mawk is the faster filter, but without this flag it holds input back until its buffer is full.
  WF_LIVE_AWK=(awk)
  if hash mawk 2>/dev/null; then
    WF_LIVE_AWK=("${BASH_CMDS[mawk]}" -W interactive)
  fi

  exec {WF_RAW_LOG}>&1
  coproc WF_FILTER {
    # The filter must outlive a cancellation, to show the steps that clean up.
    trap '' TERM INT HUP
    wf_filter wf_cut_live_stream 2>&1 1>&"$WF_RAW_LOG"
  }
  local input=${WF_FILTER[1]}
  exec {WF_LOG_ANSWERS}<&"${WF_FILTER[0]}" 1>&"$input" 2>&1 {input}>&-
  echo "$WF_TOKEN"
}

# wf_filter CUTTER: a write per line would be slow and an endless line would fill the memory. So
# line ends are hidden, and awk reads pieces of bounded size, which the function CUTTER makes.
wf_filter() {
  local cutter=$1
  LC_ALL=C "$cutter" | { LC_ALL=C "${WF_LIVE_AWK[@]}" "$WF_LOG_FILTER" || echo failed >&2; }
}

# A \035 in the stream ends a piece. The arguments, if any, are a command to run tr with.
wf_hide_line_ends() { exec "$@" tr '\n\r\0\035' '\034\036 \n'; }

wf_cut_live_stream() {
  if wf_tools_pass_text_on; then
    wf_cut_with_fold
  else
    wf_cut_at_each_read
  fi
}

# Some versions of tr and fold hold text back until their input ends, also under stdbuf.
wf_tools_pass_text_on() (
  local probe feed
  coproc probe { wf_hide_line_ends stdbuf -o0 | stdbuf -oL fold -b -w 1; } 2>/dev/null
  feed=${probe[1]}
  printf ab >&"$feed" && read -r -t 0.5 -u "${probe[0]}" _
) 2>/dev/null

# The fast way. A piece also ends at each tick, which keeps the log live.
wf_cut_with_fold() {
  {
    exec {WF_TICKS}> >(wf_tick)
    wf_hide_line_ends stdbuf -o0
  } | stdbuf -oL fold -b -w 4000
}

# Prints ten empty lines a second, until its input closes.
wf_tick() {
  while read -rt 0.1 _; (($? > 128)); do
    echo || return
  done
}

# The way that always works: each piece has a tr of its own, which can hold nothing back as it ends.
wf_cut_at_each_read() {
  local piece
  # The dot keeps a piece's last line ends, so only the end of the input gives nothing else.
  while piece=$(dd bs=65536 count=1 2>/dev/null | wf_hide_line_ends && echo .) && [[ $piece != . ]]; do
    printf '%s\n' "${piece%.}"
  done
}

# Returns once the filter has caught up. Else it fails, and WF_LOG_PROBLEM says why.
wf_flush_log() {
  local answer status=1 seconds=0
  if [[ -z $WF_LOG_PROBLEM ]] && printf '%s flush\n\035' "$WF_TOKEN"; then
    # Waits are counted, not timed, as the job may be suspended meanwhile. A `read` may time out
    # after it has taken its text, so this one takes only a blank from the start of the answer.
    while true; do
      read -r -N 1 -t 1 -u "$WF_LOG_ANSWERS" _
      status=$?
      ((status > 128 && ++seconds < WF_LOG_PATIENCE)) || break
    done
    # A blank line means that all is well.
    if ((status == 0)) && read -r -t "$WF_LOG_PATIENCE" -u "$WF_LOG_ANSWERS" answer; then
      [[ $answer ]] || return 0
    fi
  fi
  wf_note_log_problem "$seconds"
  return 1
}

wf_note_log_problem() {
  local seconds=$1
  if ((seconds == WF_LOG_PATIENCE)); then
    WF_LOG_PROBLEM="the log filter gave no answer in $seconds s; does this machine's awk hold its input back?"
  fi
  WF_LOG_PROBLEM=${WF_LOG_PROBLEM:-cannot write the log; is the state folder full?}
}

wf_stop_log() {
  wf_flush_log
  exec 1>&"$WF_RAW_LOG" 2>&1
}

# The filter sees lines, so each line of a value is a mask of its own.
wf_mask() {
  local text=$1 line
  while read -r line; do
    [[ $line ]] || continue
    WF_MASKS+=("$line")
    echo "$WF_TOKEN mask $line"
  done <<<"${text//$'\r'/$'\n'}"
}

wf_mask_secrets() {
  local secret encoded
  for secret in "${WF_SECRETS[@]}"; do
    wf_mask "$secret"
    # The last characters of base64 depend on what follows the secret.
    encoded=$(printf %s "$secret" | base64 -w 0)
    if ((${#secret} >= 6)); then
      wf_mask "${encoded:0:${#secret}*4/3}"
    fi
  done
}

wf_is_secret() {
  local text=$1 secret
  for secret in "${WF_SECRETS[@]}"; do
    [[ $text != "$secret" ]] || return 0
  done
  return 1
}

wf_holds_secret() {
  local text=$1 mask
  for mask in "${WF_MASKS[@]}"; do
    [[ $text != *"$mask"* ]] || return 0
  done
  return 1
}

# Copies its input with masks applied, for text that is kept outside the log.
wf_masked() {
  {
    echo "$WF_TOKEN"
    printf '%s\n' "${WF_MASKS[@]/#/$WF_TOKEN mask }" "::stop-commands::$WF_TOKEN"
    cat
  } | wf_filter wf_cut_at_each_read
}

# Sets REPLY to text that is fit for one field of a status line.
wf_one_line() {
  REPLY=$1
  if ((${#WF_MASKS[@]})) && wf_holds_secret "$REPLY"; then
    REPLY=$(wf_masked <<<"$REPLY")
  fi
  REPLY=${REPLY//[[:cntrl:]]/ }
}
