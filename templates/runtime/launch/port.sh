# shellcheck shell=bash

# Gives torchrun a port of this job's own, so that two jobs on one node do not clash.
wf_port() {
  wf_free_port "${SLURM_JOB_ID:-$$}"
  export PET_MASTER_PORT=$REPLY
}

# wf_free_port NUMBER: the range lies below torchrun's defaults and the kernel's ephemeral ports.
# The stride is long so that a job does not step onto the port of the job after it.
wf_free_port() {
  REPLY=$(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | awk -v offset="$(($1 % 10000))" '
    { used[substr($2, length($2) - 3)] }
    END {
      while (sprintf("%04X", 15000 + offset) in used && tries++ < 100) offset = (offset + 3571) % 10000
      print 15000 + offset
    }')
}
