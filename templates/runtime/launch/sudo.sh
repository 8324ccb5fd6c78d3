# shellcheck shell=bash
# requires: runtime/core/bin

# A job has no root, so sudo runs its command as the user. This is sh, which every image has.
wf_sudo() {
  wf_add_commands sudo <<'SUDO'
#!/bin/sh
shell=
while :; do
  case ${1-} in
    --) shift && break ;;
    -D | --chdir) command cd "$2" && shift || exit ;;
    --chdir=*) command cd "${1#*=}" || exit ;;
    --user | --group | --prompt) shift ;;
    --login | --shell) shell=yes ;;
    --validate | --list) exit 0 ;;
    --*) ;;
    -[ugp]?*) ;;
    -*)
      case $1 in *[vl]*) exit 0 ;; *[is]*) shell=yes ;; esac
      case $1 in *[ugpCT]) shift ;; esac
      ;;
    *) break ;;
  esac
  shift
done
if [ $# = 0 ] && [ "$shell" ]; then set -- "${SHELL:-sh}"; fi
[ $# = 0 ] || exec env "$@"
SUDO
}
