# shellcheck shell=bash

# wf_set_rendezvous RANK NODES: exports what one node's launcher needs in order to find the others.
# torchrun reads a PET_ variable for each flag that it is not given.
wf_set_rendezvous() {
  local rank=$1 nodes=$2 head=localhost port=$PET_MASTER_PORT hosts=(localhost) entry entries
  if ((nodes > 1)); then
    HOSTNAME=$(uname -n) # A task inherits the first node's.
    mapfile -t hosts < <(scontrol show hostnames "$SLURM_STEP_NODELIST")
    wf_node_address "${hosts[0]}"
    head=$REPLY
    wf_avoid_loopback "${hosts[rank == 0 ? -1 : 0]}"
  fi
  entries=(
    {WF_NODE_RANK,RANK,NODE_RANK,PET_NODE_RANK}"=$rank"
    {WF_NODES,WORLD_SIZE,NNODES,PET_NNODES}"=$nodes"
    {,PET_}"MASTER_ADDR=$head"
    {,PET_}"MASTER_PORT=$port"
    "WF_HOSTS=${hosts[*]}"
    "PET_RDZV_ENDPOINT=$head:$port"
    ${GLOO_SOCKET_IFNAME:+"GLOO_SOCKET_IFNAME=$GLOO_SOCKET_IFNAME"}
  )
  # The head may not know itself by Slurm's name. Telling the others `is_host=0` would hang --standalone.
  if ((rank == 0)); then entries+=("PET_RDZV_CONF=${PET_RDZV_CONF:+$PET_RDZV_CONF,}is_host=1"); fi
  export WF_NODE_VARIABLES=
  for entry in "${entries[@]}"; do
    export "${entry?}"
    WF_NODE_VARIABLES+=" ${entry%%=*}"
  done
}

# Slurm's name for a node need not be one that resolves.
wf_node_address() {
  REPLY=$1
  if ! getent hosts "$1" >/dev/null && [[ $(scontrol show node "$1") =~ NodeAddr=([^[:space:]]+) ]]; then
    REPLY=${BASH_REMATCH[1]}
  fi
}

# wf_avoid_loopback OTHER_NODE: gloo listens where this node's own name points, which Debian's
# /etc/hosts makes 127.0.1.1.
wf_avoid_loopback() {
  local address peer
  [[ ! ${GLOO_SOCKET_IFNAME-} ]] || return 0
  read -r address _ < <(getent ahosts "$HOSTNAME")
  [[ $address == 127.* || $address == ::1 ]] || return 0

  wf_node_address "$1"
  read -r peer _ < <(getent ahosts "$REPLY")
  if [[ $(PATH=$PATH:/usr/sbin:/sbin ip route get "$peer" 2>/dev/null) =~ \ dev\ ([^ ]+) ]]; then
    export GLOO_SOCKET_IFNAME=${BASH_REMATCH[1]}
    echo "$HOSTNAME resolves to $address on itself, so gloo is told to use $GLOO_SOCKET_IFNAME." >&2
  else
    echo "::warning::$HOSTNAME resolves to $address on itself, where other nodes cannot reach it. Name the cluster's network interface in wf2slurm.toml: [defaults] env = { GLOO_SOCKET_IFNAME = \"eth0\" }" >&2
  fi
}
