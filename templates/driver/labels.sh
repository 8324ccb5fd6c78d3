# shellcheck shell=bash
# embed: WF_LABEL_RULES driver/labels.rules

# These read a label that no build saw. wf2slurm wrote the rules, and reads labels by the same ones.

# ask_label TOPIC LABEL: sets REPLY to the answer of the first rule that matches, or fails.
ask_label() {
  local wanted=$1 label=${2,,} topic pattern
  local words=-${label//[^a-z0-9.]/-}-
  while read -r topic REPLY pattern; do
    if [[ $topic == "$wanted" && $words =~ $pattern ]]; then
      [[ $REPLY != *'$'* ]] || REPLY=${REPLY%\$*}${BASH_REMATCH[${REPLY#*\$}]}
      return 0
    fi
  done <<<"$WF_LABEL_RULES"
  REPLY=
  return 1
}

# classify_label LABEL: sets REPLY to `other-system`, `unknown`, `plain`, `cpus COUNT`,
# `uncounted 1 GRES`, `guessed COUNT GRES` or `counted COUNT GRES`.
classify_label() {
  local label=$1 kind most
  if ask_label system "$label"; then
    REPLY='other-system'
    return 0
  fi
  ask_label most-cpus "$label" && most=$REPLY
  ask_label kind "$label" || true
  kind=$REPLY

  if [[ $kind == unknown ]]; then
    REPLY=unknown
  elif [[ ${kind:-none} != none ]]; then
    ask_label count "$label" || REPLY=0
    case $REPLY in
      0) REPLY="uncounted 1 $kind" ;;
      *\?) REPLY="guessed ${REPLY%\?} $kind" ;;
      *) REPLY="counted $REPLY $kind" ;;
    esac
  elif ask_label cpus "$label"; then
    REPLY="cpus $((REPLY < most ? REPLY : most))"
  elif [[ $kind ]]; then
    REPLY=plain
  else
    REPLY=unknown
  fi
}

# choose_label LABEL...: sets REPLY to `CLASS SIZE GRES LABEL` for the one that says most.
# It fails if all are such as `self-hosted`.
choose_label() {
  local label class size gres best='' best_rank=0 best_gres=gpu
  local -A ranks=([unknown]=1 [plain]=2 [cpus]=3 [uncounted]=4 [guessed]=5 [counted]=6 [other-system]=7)
  for label; do
    ! ask_label generic "$label" || continue
    classify_label "$label"
    read -r class size gres <<<"$REPLY"
    [[ ${gres:-gpu} == gpu ]] || best_gres=$gres
    if ((${ranks[$class]} > best_rank)); then
      best="$class ${size:-0} GRES $label" best_rank=${ranks[$class]}
    fi
  done
  REPLY=${best/GRES/$best_gres}
  [[ $REPLY ]]
}
