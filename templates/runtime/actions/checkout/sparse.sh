# shellcheck shell=bash
# requires: runtime/actions/checkout/main

# The input `sparse-checkout` of actions/checkout.
wf_checkout_sparse() {
  local patterns
  wf_in sparse-checkout
  patterns=$(awk 'NF { sub(/^[ \t]+/, ""); sub(/[ \t\r]+$/, ""); print }' <<<"$REPLY")
  [[ -n $patterns ]] || return 0
  wf_in sparse-checkout-cone-mode true
  if [[ ${REPLY,,} == true ]]; then
    git sparse-checkout init --cone
    git sparse-checkout set --stdin <<<"$patterns"
  else
    git config core.sparseCheckout true
    mkdir -p .git/info
    printf '%s\n' "$patterns" >.git/info/sparse-checkout
  fi
}
