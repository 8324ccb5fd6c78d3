# Input is records: a line `KIND LENGTH TAINT PARENT KEY`, LENGTH bytes and a newline. The kinds
# `string` and `json` set PARENT.KEY, where `-` is the root. The last kind is a Mode, and its
# bytes are the expression. Output is a line `TYPE TAINT`, the answer and a newline. The status is
# 1 after a message, and 3 after the patterns of a `hashFiles` whose result is missing.

BEGIN {
  Root = make("object")
  Result = evaluate(parse(read_records()))
  if (Mode == "text") answer(text(Result))
  if (Mode == "value") answer(to_json(Result, ""))
  if (Mode == "test") answer(truthy(Result) ? "true" : "false")
  if (Mode == "explain") answer(substr(Explanation, 3))
  if (Mode == "entries") answer(entries(Result))
}

function answer(body) { printf "%s %d\n%s\n", Type[Result], tainted(Result), body }

function read_records(    header, field, body, taint) {
  while ((getline header) > 0) {
    split(header, field, " ")
    body = read_bytes(field[2] + 0)
    if (field[1] != "string" && field[1] != "json") {
      Mode = field[1]
      return body
    }
    sub(/^[^ ]+ [^ ]+ [^ ]+ [^ ]+ /, "", header)
    taint = field[3] + 0
    set(field[4], header, field[1] == "json" ? from_json(body, taint) : make("string", body, taint))
  }
  fail("the input ends before the expression")
}

function read_bytes(left,    lines, n, line) {
  for (; left >= 0 && (getline line) > 0; left -= length(line) + 1) {
    n++
    lines[n] = (n > 1 ? "\n" : "") line
  }
  if (left != -1) fail("a record of the input has the wrong length")
  return concat(lines, 1, n)
}

function set(parent, key, v,    names, count, i, object, inner) {
  object = Root
  count = parent == "-" ? 0 : split(parent, names, ".")
  for (i = 1; i <= count; i++) {
    inner = member(object, names[i])
    object = Type[inner] == "object" ? inner : attach(object, names[i], make("object"))
  }
  attach(object, key "", v)
}

function attach(object, key, v,    i) {
  if (object == Root && key == "env") {
    Env = v
    for (i = 1; i <= Size[v]; i++) delete Slot[v, upper(Key[v, i])]
    for (i = 1; i <= Size[v]; i++) Slot[v, Key[v, i]] = i
  }
  return put(object, key, v)
}

function entries(v,    pieces, i, content) {
  for (i = 1; i <= Size[v]; i++) {
    content = text(Child[v, i])
    pieces[i] = length(content) " " (Type[v] == "array" ? i - 1 : Key[v, i]) "\n" content "\n"
  }
  return concat(pieces, 1, i - 1)
}
