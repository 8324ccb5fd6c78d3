# shellcheck shell=bash

# Exports what one node's launcher needs in order to find the others. torchrun reads a PET_ variable
# for each flag that it is not given. WF_NODE_VARIABLES names them all, for a container to take along.
wf_set_rendezvous() {
  local rank=$1 nodes=$2 head=localhost own=localhost port=$PET_MASTER_PORT hosts=(localhost) entry entries
  if ((nodes > 1)); then
    HOSTNAME=$(uname -n) # A task inherits the first node's.
    mapfile -t hosts < <(scontrol show hostnames "$SLURM_STEP_NODELIST")
    wf_node_address "${hosts[0]}"
    head=$REPLY
    wf_node_address "$SLURMD_NODENAME"
    own=$REPLY
    wf_avoid_loopback "${hosts[rank == 0 ? -1 : 0]}"
  fi
  entries=(
    {RANK,NODE_RANK,PET_NODE_RANK}"=$rank"
    {WORLD_SIZE,NNODES,PET_NNODES}"=$nodes"
    {,PET_}"MASTER_ADDR=$head"
    {,PET_}"MASTER_PORT=$port"
    "PET_RDZV_ENDPOINT=$head:$port"
    # c10d would tell the others this node's host name, which may resolve nowhere else.
    "PET_LOCAL_ADDR=${PET_LOCAL_ADDR:-$own}"
    ${GLOO_SOCKET_IFNAME:+"GLOO_SOCKET_IFNAME=$GLOO_SOCKET_IFNAME"}
  )
  if ((rank == 0)); then
    # The head may not know itself by Slurm's name. Telling the others `is_host=0` would hang --standalone.
    entries+=("PET_RDZV_CONF=${PET_RDZV_CONF:+$PET_RDZV_CONF,}is_host=1")
  else
    # The first node speaks for the step.
    entries+=(GITHUB_{ENV,OUTPUT,PATH,STATE,STEP_SUMMARY}"=/dev/null")
  fi
  export WF_NODE_RANK=$rank WF_NODES=$nodes WF_HOSTS=${hosts[*]}
  export WF_NODE_VARIABLES='WF_NODE_RANK WF_NODES WF_HOSTS'
  for entry in "${entries[@]}"; do
    export "${entry?}"
    WF_NODE_VARIABLES+=" ${entry%%=*}"
  done
}

# Slurm's name for a node need not be one that resolves.
wf_node_address() {
  local node=$1
  REPLY=$node
  if ! getent hosts "$node" >/dev/null && [[ $(scontrol show node "$node") =~ NodeAddr=([^[:space:]]+) ]]; then
    REPLY=${BASH_REMATCH[1]}
  fi
}

# gloo listens where this node's own name points, which Debian's /etc/hosts makes 127.0.1.1.
wf_avoid_loopback() {
  local other_node=$1 address peer
  [[ ! ${GLOO_SOCKET_IFNAME-} ]] || return 0
  read -r address _ < <(getent ahosts "$HOSTNAME")
  [[ $address == 127.* || $address == ::1 ]] || return 0

  wf_node_address "$other_node"
  read -r peer _ < <(getent ahosts "$REPLY")
  if [[ $(PATH=$PATH:/usr/sbin:/sbin ip route get "$peer" 2>/dev/null) =~ \ dev\ ([^ ]+) ]]; then
    export GLOO_SOCKET_IFNAME=${BASH_REMATCH[1]}
    echo "$HOSTNAME resolves to $address on itself, so gloo is told to use $GLOO_SOCKET_IFNAME." >&2
  else
    echo "::warning::$HOSTNAME resolves to $address on itself, where other nodes cannot reach it. Name the cluster's network interface in wf2slurm.toml: [defaults] env = { GLOO_SOCKET_IFNAME = \"eth0\" }" >&2
  fi
}
