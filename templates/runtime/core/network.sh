# shellcheck shell=bash
# requires: runtime/core/log runtime/core/shell

WF_NO_NETWORK='failure in name resolution|Could not resolve host|Name or service not known|Network is unreachable'
WF_NO_NETWORK+='|dns error|ConnectTimeoutError|CondaHTTPError|Temporary failure resolving'
WF_NETWORK_ADVICE="$HOSTNAME may have no internet. Set \`offline = true\` in the config and run \`make pull\`, or set \
your site's https_proxy under \`env\` there."

wf_set_network_advice() { WF_NO_NETWORK+=${1:+|$1} WF_NETWORK_ADVICE=$2; }

# Looks at the end of what the step that has failed wrote to the log.
wf_explain_missing_network() {
  local log=/proc/$$/fd/$WF_RAW_LOG
  [[ -f $log ]] || return 0
  if tail -n 100 "$log" | awk "/^==> / { seen = 0 } /$WF_NO_NETWORK/ { seen = 1 } END { exit !seen }"; then
    wf_say "$WF_NETWORK_ADVICE"
  fi
}
