# shellcheck shell=bash
# requires: driver/table

# The jobs and legs of a run, by their paths in it. This is the table with its late matrices filled
# in. A leg's path is its place. A scope holds jobs: it is `.`, or a leg that calls a workflow.
declare -A WF_JOBS_IN=() WF_LEGS_OF=() WF_NEEDS_OF=() WF_SPEC_OF=()
declare -A WF_NAME_OF=() WF_NAME_PREFIXES=()
WF_PLACES=() # The legs that have steps, in order.

plant_tree() {
  WF_JOBS_IN=()
  plant_scope . '' ''
  WF_PLACES=()
  list_places .
}

# The names in the table lack the calling legs that came about during the run. Those are the prefix.
plant_scope() {
  local scope=$1 scope_spec=$2 name_prefix=$3 start=$1/ id job needed
  [[ $scope != . ]] || start=
  WF_JOBS_IN[$scope]=
  for id in ${WF_CHILDREN[$scope_spec/]-}; do
    job=$start$id
    WF_JOBS_IN[$scope]+=" $job"
    WF_SPEC_OF[$job]=$scope_spec/$id
    WF_NAME_PREFIXES[$job]=$name_prefix
    WF_NEEDS_OF[$job]=
    for needed in ${WF_NEEDS[$scope_spec/$id]}; do
      WF_NEEDS_OF[$job]+=" $start$needed"
    done
    add_legs "$job" "${WF_LEGS[$scope_spec/$id]}"
  done
}

add_legs() {
  local job=$1 names=$2 spec=${WF_SPEC_OF[$1]} name place inner_prefix places=()
  for name in $names; do
    place=$job/$name inner_prefix=${WF_NAME_PREFIXES[$job]}
    places+=("$place")
    WF_NAME_OF[$place]=$inner_prefix$name
    WF_SPEC_OF[$place]=$spec/$name
    if has_late_matrix "$spec"; then
      WF_SPEC_OF[$place]=$spec/%
      inner_prefix+=$name-
    fi
    if [[ ${WF_KINDS[$spec]} == call ]]; then
      plant_scope "$place" "${WF_SPEC_OF[$place]}" "$inner_prefix"
    fi
  done
  WF_LEGS_OF[$job]=${places[*]}
}

# Gives a late matrix its legs.
plant_legs() {
  local job=$1 names=$2
  add_legs "$job" "$names"
  WF_PLACES=()
  list_places .
}

list_places() {
  local scope=$1 job place
  for job in ${WF_JOBS_IN[$scope]}; do
    for place in ${WF_LEGS_OF[$job]}; do
      if is_call "$place"; then
        list_places "$place"
      else
        WF_PLACES+=("$place")
      fi
    done
  done
}

is_call() { [[ ${WF_JOBS_IN[$1]+call} ]]; }

# Sets REPLY to the folder of a leg's job in the output.
find_job_folder() {
  local job=${1%/*}
  REPLY=${WF_FOLDERS[${WF_SPEC_OF[$job]}]}
}
