# Reads /proc/*/status, and prints the processes from `step` down that catch `signal`.
$1 == "Pid:" { pid = $2 }
$1 == "PPid:" { parent[pid] = $2 }
$1 == "SigCgt:" {
  digit = index("0123456789abcdef", substr($2, length($2) - int((signal - 1) / 4), 1)) - 1
  if (int(digit / 2 ^ ((signal - 1) % 4)) % 2) catches[pid] = 1
}
END {
  for (pid in catches) {
    for (ancestor = pid; ancestor != step && ancestor in parent; ) ancestor = parent[ancestor]
    if (ancestor == step) print pid
  }
}
