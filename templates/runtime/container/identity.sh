# shellcheck shell=bash
# requires: runtime/container/engine runtime/container/request

# wf_choose_identity PROGRAM ROOT_ARGUMENT...: starts the engine's command, with the first way to be
# root in the container that this site allows.
wf_choose_identity() {
  local program=$1 ways=('' --userns) way wrapper flags problem
  shift
  if ((EUID != 0)) && wf_container_wants_root; then
    # The fakeroot command kills background processes, and subordinate ids leave files that the
    # user cannot delete. Singularity has no flags against them, so it gets a namespace from unshare.
    ways=('--fakeroot --ignore-fakeroot-command --ignore-subuid' unshare --fakeroot "${ways[@]}")
  fi
  for way in "${ways[@]}"; do
    if [[ $way == unshare ]]; then
      wrapper=(unshare --map-root-user) flags=(--userns)
    else
      wrapper=()
      read -ra flags <<<"$way"
    fi
    wf_set_engine_command "${wrapper[@]}" "$program" --silent exec "${flags[@]}" --cleanenv --no-eval \
      --no-mount 'home,cwd,tmp,hostfs' --pwd /
    problem=$(wf_without_site_binds "$@" /bin/sh -c : 2>&1) || continue
    if [[ $way == *--ignore-subuid || $way == unshare ]]; then
      wf_pretend_to_chown "$@"
    elif ((EUID != 0)) && wf_container_wants_root && [[ $way != --fakeroot ]]; then
      wf_warn "$HOSTNAME lets no one act as root in a container, so steps that install packages may fail"
    fi
    return 0
  done
  echo "$problem"
  wf_die "${program##*/} cannot start $WF_IMAGE with root = \"$WF_ROOT_KIND\" on $HOSTNAME"
}

wf_without_site_binds() (
  unset {APPTAINER,SINGULARITY}_{BIND,BINDPATH,MOUNT}
  "${WF_CONTAINER_COMMAND[@]}" --no-mount bind-paths "$@"
)

# Only root's own id is mapped, so giving a file to anyone else would fail, and with it many a
# package. As under enroot, a seccomp filter makes those calls do nothing and succeed. Apptainer's
# own filters can only make a call fail, so perl loads this one, where the node has perl.
wf_pretend_to_chown() {
  local loader=$WF_TEMP/.container/pretend-to-chown.pl plain=("${WF_CONTAINER_COMMAND[@]}") numbers
  # The kernel's numbers for the architecture, for prctl, and for each kind of chown.
  case $HOSTTYPE in
    x86_64) numbers='0xC000003E, 157, 92, 93, 94, 260' ;;
    aarch64) numbers='0xC00000B7, 167, 54, 55' ;;
    *) return 0 ;;
  esac
  echo "my (\$architecture, \$prctl, @chowns) = ($numbers);" >"$loader"
  cat >>"$loader" <<'PERL'
my ($load, $if_equal, $return, $allow, $succeed) = (0x20, 0x15, 0x06, 0x7FFF0000, 0x50000);
my ($set_no_new_privs, $set_seccomp, $mode_filter) = (38, 22, 2);
my @rules = (
  [$load, 0, 0, 4], [$if_equal, 1, 0, $architecture], [$return, 0, 0, $allow],
  [$load, 0, 0, 0], map(([$if_equal, 0, 1, $_], [$return, 0, 0, $succeed]), @chowns),
  [$return, 0, 0, $allow],
);
my $code = join '', map { pack 'SCCL', @$_ } @rules;
my $filter = pack 'S x6 P', scalar @rules, $code;
syscall($prctl, $set_no_new_privs, 1, 0, 0, 0) == 0 or die "prctl: $!\n";
syscall($prctl, $set_seccomp, $mode_filter, $filter) == 0 or die "seccomp: $!\n";
exec @ARGV or die "$ARGV[0]: $!\n";
PERL
  wf_set_engine_command env PERL_BADLANG=0 perl "$loader" "${plain[@]}"
  wf_without_site_binds "$@" /bin/sh -c 'chown 1:1 /' &>/dev/null || wf_set_engine_command "${plain[@]}"
}
