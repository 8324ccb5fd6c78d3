# The built-in functions, by their names in lower case.
function call(name, e,    v) {
  if (name == "always") return boolean(1)
  if (name ~ /^(success|failure|cancelled)$/) return boolean((v = given(name)) && truthy(v))
  if (name == "hashfiles") return call_hash_files(e)
  if (name == "case") return call_case(e)
  v = operand_value(e, 1)
  if (name == "tojson") return make("string", to_json(v, "\n"), tainted(v))
  if (name == "fromjson") return from_json(text(v), Taint[v])
  if (name == "format") return call_format(text(v), Taint[v], e)
  if (name == "join") return call_join(v, e)
  if (name == "contains" && Type[v] == "array")
    return boolean(Size[v] && has(v, operand_value(e, 2)))
  if (name !~ /^(contains|startswith|endswith)$/) bad_syntax()
  return boolean(is_scalar(v) && text_matches(name, upper(text(v)), operand_value(e, 2)))
}

# The shell computes these results, and passes them under `function`.
function given(name) { return member(member(Root, "function"), name) }

function call_hash_files(e,    patterns, i, v) {
  for (i = 1; i <= Arity[e]; i++) patterns = patterns text(operand_value(e, i)) "\n"
  if (v = given("hashFiles" (++Hashes))) return v
  printf "%s", patterns
  exit 3
}

function call_case(e,    i, condition) {
  for (i = 1; i < Arity[e]; i += 2) {
    condition = operand_value(e, i)
    if (Type[condition] != "boolean") fail("a condition of `case` must be a boolean")
    if (Data[condition]) return operand_value(e, i + 1)
  }
  return operand_value(e, i)
}

function call_format(format, taint, e,    pieces, n, brace, i, values) {
  while (match(format, /[{][{]|[}][}]|[{][0-9]+[}]|[{}]/)) {
    pieces[++n] = substr(format, 1, RSTART - 1)
    brace = substr(format, RSTART, RLENGTH)
    format = substr(format, RSTART + RLENGTH)
    if (length(brace) == 1) fail("the format has a stray brace")
    if (length(brace) == 2) {
      pieces[++n] = substr(brace, 2)
      continue
    }
    i = substr(brace, 2) + 2
    if (i > Arity[e]) fail("the format needs more arguments")
    if (!(i in values)) values[i] = operand_value(e, i)
    pieces[++n] = text(values[i])
    taint = taint || Taint[values[i]]
  }
  return make("string", concat(pieces, 1, n + 0) format, taint)
}

function call_join(v, e,    separator, pieces, i) {
  if (Type[v] != "array") return make("string", is_scalar(v) ? text(v) : "", Taint[v])
  if (Arity[e] > 1 && Size[v] > 1) separator = operand_value(e, 2)
  if (!separator || !is_scalar(separator)) separator = make("string", ",")
  for (i = 1; i <= Size[v]; i++) pieces[i] = (i > 1 ? text(separator) : "") text(Child[v, i])
  return make("string", concat(pieces, 1, i - 1), tainted(v) || Taint[separator])
}

function has(array, v,    i) {
  for (i = 1; i <= Size[array]; i++) if (compare(Child[array, i], v) == "=") return 1
  return 0
}

function text_matches(name, whole, v,    part) {
  if (!is_scalar(v)) return 0
  part = upper(text(v))
  if (length(part) > length(whole)) return 0
  if (name == "contains") return part == "" || index(whole, part)
  if (name == "startswith") return substr(whole, 1, length(part)) == part
  return substr(whole, length(whole) - length(part) + 1) == part
}
