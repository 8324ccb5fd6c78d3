# shellcheck shell=bash
# requires: runtime/core/state runtime/core/workspace

# On GitHub every job has the same work folder, and environments and builds have its path in their
# files. Here each job has its own, so restored files must come to name that one.

# Prints the paths by which this job's files may name its work folder.
wf_cache_list_work_paths() {
  echo "$WF_WORK"
  [[ $WF_SHORT_WORK == "$WF_WORK" ]] || echo "$WF_SHORT_WORK"
  cat "$WF_FILES/cache-links" 2>/dev/null || true
}

# Sets REPLY to a command for sed or tar that replaces one text with another.
wf_cache_substitution() {
  local old=$1 new=$2
  old=$(printf %s "$old" | sed 's/[[\\.*^$]/\\&/g')
  new=$(printf %s "$new" | sed 's/[\\&]/\\&/g')
  printf -v REPLY 's\1%s\1%s\1g' "$old" "$new"
}

# Takes the files that tar has listed, from a folder. Times are kept, as make goes by them.
wf_cache_move_files() {
  local old=$1 folder=$2 listing=$3 in_text in_program='' name file start time left=''
  wf_cache_substitution "$old" "$WF_WORK"
  in_text=$REPLY
  while IFS= read -rd '' name; do
    file=$folder/${name#./}
    [[ ! -L $file && $file != *.pyc ]] || continue
    time=$(stat -c %y "$file")
    # `read` succeeds only if it meets a NUL, which marks a binary file.
    if ! IFS= read -rd '' start <"$file"; then
      sed -i "$in_text" "$file" || return
    elif [[ $start == $'\177ELF'* ]] && { [[ $in_program ]] || wf_cache_link_work_folder "$old"; }; then
      in_program=${in_program:-$REPLY}
      sed -i "$in_program" "$file" || return
    else
      left=$file # It may have a checksum.
    fi
    touch -d "$time" "$file"
  done < <(cd "$folder/" && xargs -rd '\n' grep -lsZF -d skip -D skip -e "$old" <<<"$listing")
  [[ -z $left ]] || wf_warn "binary files of the cache, such as $left, still name the folder $old"
}

# A path in a program must keep its length. This makes a link to the work folder that is as long as
# the old path, and sets REPLY to the substitution.
wf_cache_link_work_folder() {
  local old=$1 link
  if ((${#old} == ${#WF_SHORT_WORK})); then
    wf_cache_substitution "$old" "$WF_SHORT_WORK"
    return
  fi
  mkdir -p "$WF_HOME/links" && link=$(mktemp -u "$WF_HOME/links/XXXXXX") || return
  ((${#link} <= ${#old})) || return
  find "$WF_HOME/links" -xtype l -delete 2>/dev/null
  ln -s "$WF_WORK" "$link" || return
  while ((${#link} < ${#old})); do
    link=${link%/*}//${link##*/}
  done
  echo "$link" >>"$WF_FILES/cache-links"
  wf_cache_substitution "$old" "$link"
}
