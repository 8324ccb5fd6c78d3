# shellcheck shell=bash
# embed: WF_LABEL_RULES driver/labels.rules

# classify_label LABEL: sets REPLY to `other-system`, `accelerator` or `plain`.
# It is for a label that no build saw. wf2slurm wrote the rules from what it knows of labels.
classify_label() {
  local label=${1,,} pattern
  local words=-${label//[^a-z0-9]/-}-
  while read -r REPLY pattern; do
    if [[ $pattern && $words =~ $pattern ]]; then
      return 0
    fi
  done <<<"$WF_LABEL_RULES"
  REPLY=plain
}
