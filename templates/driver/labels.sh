# shellcheck shell=bash
classify_label() { REPLY=plain; [[ ! ${1,,} =~ windows|macos ]] || REPLY=other-system; [[ ! ${1,,} =~ gpu|100 ]] || REPLY=accelerator; }
