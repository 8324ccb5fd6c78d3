# shellcheck shell=bash
# requires: runtime/core/context runtime/core/git runtime/core/workflow

WF_EVENT='' WF_SCHEDULE=''
WF_EVENT_INPUTS=() # name, value, ...

wf_choose_event() { WF_EVENT=$1 WF_SCHEDULE=${2-}; }
wf_add_event_input() { WF_EVENT_INPUTS+=("$1" "$2"); }

# Makes a plausible payload, so that ordinary guards pass. Its pull request has no number.
wf_invent_event() {
  local ref branch actor base before base_commit
  wf_get github.ref && ref=$REPLY branch=${REPLY#refs/*/}
  wf_get github.actor && actor=$REPLY
  wf_default_branch && base=$REPLY

  local user repository head fields=()
  wf_json user login "$actor"
  wf_json repository login "${WF_REPOSITORY%/*}"
  wf_json repository name "${WF_REPOSITORY#*/}" full_name "$WF_REPOSITORY" owner: "$repository" \
    html_url "$WF_SERVER/$WF_REPOSITORY" default_branch "$base" fork: false
  case $WF_EVENT in
    # only-for: on-push
    push)
      before=${WF_PARENT:-${WF_COMMIT//?/0}}
      wf_json head id "$WF_COMMIT" message "$WF_MESSAGE"
      fields=(ref "$ref" before "$before" after "$WF_COMMIT" head_commit: "$head" commits: "[$head]"
        created: false deleted: false forced: false)
      ;;
    # only-for: on-pull-request
    pull_request | pull_request_target)
      base_commit=$(wf_git rev-parse -q --verify "refs/remotes/origin/$base" ||
        wf_git rev-parse -q --verify "refs/heads/$base")
      wf_set github head_ref "$branch" 1
      wf_set github base_ref "$base"
      wf_json head ref "$branch" sha "$WF_COMMIT" repo: "$repository"
      wf_json base ref "$base" sha "$base_commit" repo: "$repository"
      wf_json head title "${WF_MESSAGE%%$'\n'*}" state open draft: false merged: false labels: '[]' \
        user: "$user" head: "$head" base: "$base"
      fields=(action synchronize pull_request: "$head")
      ;;
    # only-for: on-schedule
    schedule) fields=(schedule "$WF_SCHEDULE") ;;
    # only-for: on-dispatch
    workflow_dispatch)
      wf_json head "${WF_EVENT_INPUTS[@]}"
      fields=(ref "$ref" workflow "$WF_WORKFLOW_FILE" inputs: "$head")
      ;;
  esac
  wf_json head "${fields[@]}" repository: "$repository" sender: "$user"
  wf_set_event "$head"
}

# Inputs are the user's own text, so they are not tainted as the rest of the payload is.
wf_set_event() {
  local i
  WF_PAYLOAD=$1
  wf_set github event "$WF_PAYLOAD" 1 json
  # only-for: wf_add_event_input
  for ((i = 0; i < ${#WF_EVENT_INPUTS[@]}; i += 2)); do
    wf_set github.event.inputs "${WF_EVENT_INPUTS[@]:i:2}"
  done
}

wf_default_branch() {
  REPLY=$(wf_git symbolic-ref -q refs/remotes/origin/HEAD ||
    wf_git for-each-ref --count=1 --format='%(refname)' refs/{heads,remotes/origin}/{main,master})
  REPLY=${REPLY#refs/remotes/origin/}
  REPLY=${REPLY#refs/heads/}
  REPLY=${REPLY:-main}
}

# wf_json VARIABLE [KEY TEXT | KEY: JSON]...
wf_json() {
  local variable=$1 members='' key value
  shift
  while (($#)); do
    key=$1 value=$2
    shift 2
    if [[ $key != *: ]]; then
      wf_json_string "$value"
      value=$REPLY
    fi
    members+=,\"${key%:}\":$value
  done
  printf -v "$variable" '{%s}' "${members#,}"
}

wf_json_string() {
  local text=${1//\\/\\\\} escape
  text=${text//\"/\\\"}
  while [[ $text =~ [[:cntrl:]] ]]; do
    printf -v escape '\\u%04x' "'${BASH_REMATCH[0]}"
    text=${text//"${BASH_REMATCH[0]}"/$escape}
  done
  REPLY=\"$text\"
}
