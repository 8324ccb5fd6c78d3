# Prints the longest time that a job may ask for, in minutes, and whose limit that is. It prints
# nothing if there is none. The input is what `print_site_limits` has from Slurm. The variables
# `partitions`, `qos` and `account` are what the job names, if anything.

/^ClusterName / { cluster = $3 }

/^PartitionName=/ {
  name = field("PartitionName")
  max_time[name] = minutes(field("MaxTime"))
  qos_of[name] = field("QoS")
  if (partitions == "" && field("Default") == "YES") partitions = name
}

split($0, column, "|") == 3 {
  max_wall[column[1]] = minutes(column[2])
  flags[column[1]] = column[3]
}

# An association, by its partition, which is empty for all others.
split($0, column, "|") == 7 && column[1] == cluster && column[3] == (account == "" ? column[2] : tolower(account)) {
  own_account = column[3]
  default_qos[column[4]] = column[5] != "" ? column[5] : column[6] ~ /^[^,]+$/ ? column[6] : "normal"
  own_max_wall[column[4]] = minutes(column[7])
}

# A job that names several partitions can go to the most generous.
END {
  for (i = split(partitions, names, ","); i > 0; i--) {
    find_limit(names[i])
    if (!limit) exit
    if (limit > longest) {
      longest = limit
      longest_source = source
    }
  }
  if (longest) print longest, longest_source
}

# Sets `limit` and `source`. Of the limits in accounting, the first that is set counts.
function find_limit(partition,    association, job_qos, first, second) {
  limit = 0
  association = partition in default_qos ? partition : ""
  job_qos = qos != "" ? tolower(qos) : default_qos[association]
  first = flags[job_qos] ~ /OverPartQOS/ ? job_qos : qos_of[partition]
  second = first == job_qos ? qos_of[partition] : job_qos
  lower(max_wall[first], "the MaxWall of the QOS " first)
  if (!limit) lower(max_wall[second], "the MaxWall of the QOS " second)
  if (!limit) lower(own_max_wall[association], "your MaxWall in the account " own_account)
  if (flags[job_qos] !~ /PartitionTimeLimit/) lower(max_time[partition], "the MaxTime of the partition " partition)
}

function lower(candidate, candidate_source) {
  if (candidate && (!limit || candidate < limit)) {
    limit = candidate
    source = candidate_source
  }
}

function field(key,    i) {
  for (i = 1; i <= NF; i++) {
    if (index($i, key "=") == 1) return substr($i, length(key) + 2)
  }
}

# Slurm prints [DAYS-]HOURS:MINUTES:SECONDS. Anything else is no limit, which is 0 here.
function minutes(text,    part, count) {
  count = split(text, part, /[-:]/)
  if (count < 3) return 0
  return (count == 4 ? part[1] * 1440 : 0) + part[count - 2] * 60 + part[count - 1]
}
