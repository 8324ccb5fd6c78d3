# Adds the mode `matrix` to the expression evaluator: a line `NAME<tab>JSON` for each leg. The
# rules, names and messages are those of `wf2slurm build` (src/expand/matrix.rs and names.rs).

END { if (Mode == "matrix" && Result) answer(matrix_lines(Result)) }

function matrix_lines(matrix,    legs, names, lines, i) {
  legs = expand(matrix)
  name_legs(legs, names)
  for (i = 1; i <= Size[legs]; i++)
    lines[i] = (i > 1 ? "\n" : "") names[i] "\t" to_json(Child[legs, i], "")
  return concat(lines, 1, i - 1)
}

function expand(matrix,    legs, original, i, j, entry, selected, leg) {
  read_matrix(matrix)
  legs = product()
  original = Size[legs]
  for (i = 1; i <= Size[Include]; i++) {
    entry = Child[Include, i]
    selected = 0
    for (j = 1; j <= original; j++) {
      if (!selects(entry, Child[legs, j])) continue
      selected = 1
      copy_keys(entry, Child[legs, j], 0)
    }
    if (selected) continue
    add_leg(legs, leg = make("object"))
    copy_keys(entry, leg, 1)
    copy_keys(entry, leg, 0)
  }
  if (!Size[legs]) fail("the matrix has no legs")
  return legs
}

# Sets Axes, Include and Exclude.
function read_matrix(matrix,    i, j, key, list, entry) {
  if (Type[matrix] != "object") fail("the matrix is not a mapping")
  Axes = make("object")
  for (i = 1; i <= Size[matrix]; i++) {
    key = Key[matrix, i]
    list = Child[matrix, i]
    if (Type[list] != "array") fail("the matrix key `" key "` is not a list")
    if (key == "include") Include = checked_entries(key, list)
    else if (key == "exclude") Exclude = checked_entries(key, list)
    else if (Size[list]) put(Axes, key, list)
    else fail("the matrix key `" key "` has no values")
  }
  for (i = 1; i <= Size[Exclude]; i++) {
    entry = Child[Exclude, i]
    for (j = 1; j <= Size[entry]; j++)
      if (!member(Axes, Key[entry, j]))
        fail("`exclude` names `" Key[entry, j] "`, which is not a matrix key")
  }
}

function checked_entries(key, list,    i) {
  for (i = 1; i <= Size[list]; i++)
    if (Type[Child[list, i]] != "object" || !Size[Child[list, i]])
      fail("an entry of `" key "` is empty or not a mapping")
  return list
}

# Every combination that is not excluded. The last axis varies fastest.
function product(    legs, total, position, stride, i, axis, leg) {
  legs = make("array")
  total = Size[Axes] > 0
  for (i = 1; i <= Size[Axes]; i++) total *= Size[Child[Axes, i]]
  if (total > 65536) fail("the matrix has over 65536 combinations; the limit is 256 legs")
  for (position = 0; position < total; position++) {
    if (!leg) leg = make("object")
    stride = total
    for (i = 1; i <= Size[Axes]; i++) {
      axis = Child[Axes, i]
      stride /= Size[axis]
      put(leg, Key[Axes, i], Child[axis, int(position / stride) % Size[axis] + 1])
    }
    if (excluded(leg)) continue
    add_leg(legs, leg)
    leg = 0
  }
  return legs
}

function add_leg(legs, leg) {
  push(legs, leg)
  if (Size[legs] > 256) fail("the matrix has more than 256 legs")
}

function excluded(leg,    i) {
  for (i = 1; i <= Size[Exclude]; i++) if (selects(Child[Exclude, i], leg)) return 1
  return 0
}

function selects(entry, leg,    i) {
  for (i = 1; i <= Size[entry]; i++)
    if (member(Axes, Key[entry, i]) && !matches(Child[entry, i], member(leg, Key[entry, i])))
      return 0
  return 1
}

# GitHub compares each scalar of the pattern with `==`, so a part of an object is enough.
function matches(pattern, v,    i, key) {
  if (!v) v = make("null")
  if (is_scalar(pattern)) return compare(pattern, v) == "="
  for (i = 1; i <= Size[pattern]; i++) {
    key = make("string", Type[pattern] == "object" ? Key[pattern, i] : (i - 1) "")
    if (!matches(Child[pattern, i], child(v, key))) return 0
  }
  return 1
}

# Copies the keys that are axes, or those that are not.
function copy_keys(entry, leg, axes,    i) {
  for (i = 1; i <= Size[entry]; i++)
    if ((member(Axes, Key[entry, i]) > 0) == axes) put(leg, Key[entry, i], Child[entry, i])
}

# Cell[column, leg] is what a leg has at one path of keys. The Chosen columns make the names.
function name_legs(legs, names,    leg) {
  Legs = Size[legs]
  for (leg = 1; leg <= Legs; leg++) fill_cells(Child[legs, leg], "", leg)
  if (!choose_name_key()) choose_fewest()
  for (leg = 1; leg <= Legs; leg++) {
    names[leg] = safe_part(label(leg))
    if (names[leg] == "") names[leg] = "default"
  }
  make_unique(names)
}

function fill_cells(object, parent, leg,    i, path, cell) {
  for (i = 1; i <= Size[object]; i++) {
    path = parent "/" tolower(Key[object, i])
    if (Type[Child[object, i]] == "object") {
      fill_cells(Child[object, i], path, leg)
    } else if ((cell = safe_part(words(Child[object, i]))) != "") {
      if (!(path in Column)) Column[path] = ++Columns
      Cell[Column[path], leg] = cell
    }
  }
}

function words(v,    i, all) {
  if (is_scalar(v)) return text(v)
  for (i = 1; i <= Size[v]; i++) all = all " " words(Child[v, i])
  return all
}

function choose_name_key(    column, leg) {
  column = Column["/name"]
  for (leg = 1; leg <= Legs; leg++) if (Cell[column, leg] == "") return 0
  return Chosen[column] = (distinct_if_flipped(column) == Legs)
}

# Takes the column that tells most legs apart until none helps, then drops the needless ones.
function choose_fewest(    column, best, count, reached) {
  do {
    best = 0
    for (column = 1; column <= Columns; column++) {
      if (Chosen[column] || (count = distinct_if_flipped(column)) <= reached) continue
      best = column
      reached = count
    }
    if (best) Chosen[best] = 1
  } while (best)
  for (column = Columns; column >= 1; column--)
    if (Chosen[column] && distinct_if_flipped(column) >= reached) Chosen[column] = 0
}

# How many names the legs would have: 0 with no column, so that one is always taken.
function distinct_if_flipped(column,    i, any, leg, seen, count) {
  Chosen[column] = !Chosen[column]
  for (i = 1; i <= Columns; i++) any = any || Chosen[i]
  for (leg = 1; leg <= Legs && any; leg++) count += !seen[tolower(label(leg))]++
  Chosen[column] = !Chosen[column]
  return count + 0
}

function label(leg,    column, joined) {
  for (column = 1; column <= Columns; column++)
    if (Chosen[column] && Cell[column, leg] != "") joined = joined "-" Cell[column, leg]
  return substr(joined, 2)
}

function safe_part(s) {
  sub(/[^-._0-9A-Za-z]+$/, "", s)
  gsub(/[^-._0-9A-Za-z]+/, "-", s)
  sub(/^[-.]+/, "", s)
  return substr(s, 1, 60)
}

function make_unique(names,    reserved, i, wanted, taken, name, suffix) {
  split("makefile gnumakefile common.mk jobs.sh run.sh", reserved, " ")
  for (i in reserved) taken[reserved[i]] = 1
  for (i = 1; i <= Legs; i++) wanted[tolower(names[i])] = 1
  for (i = 1; i <= Legs; i++) {
    name = names[i]
    suffix = 1
    while ((tolower(name) in taken) || (suffix > 1 && (tolower(name) in wanted))) {
      suffix++
      name = substr(names[i], 1, 59 - length(suffix)) "-" suffix
    }
    taken[tolower(name)] = 1
    names[i] = name
  }
}
