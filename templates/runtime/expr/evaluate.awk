# Gives the value of an expression. `apply` may give 0 for null.
function evaluate(e,    v) {
  v = apply(Op[e], e)
  if (!v) v = make("null")
  if (Mode == "explain" && (e in Source) && !Explained[Source[e]]++)
    Explanation = Explanation ", " Source[e] " is " describe(v, Source[e])
  return v
}

# Operands are evaluated only when asked for, so an error in one that is not needed is none.
function operand_value(e, i) { return evaluate(Operand[e, i]) }

function apply(op, e,    v, i, order) {
  if (op == "literal") return Leaf[e]
  if (op == "context") return member(Root, Leaf[e])
  if (op ~ /\(\)$/) return call(substr(op, 1, length(op) - 2), e)
  v = operand_value(e, 1)
  if (op == "!") return boolean(!truthy(v))
  if (op == "*") return filter(v, 0)
  if (op == "[]" && is_scalar(v)) return 0
  if (op == "[]" && (v in Filtered)) return filter(v, operand_value(e, 2))
  if (op == "[]") return child(v, operand_value(e, 2))
  if (op == "&&" || op == "||") {
    for (i = 2; i <= Arity[e] && truthy(v) == (op == "&&"); i++) v = operand_value(e, i)
    return v
  }
  order = compare(v, operand_value(e, 2))
  return boolean(op == "!=" ? order != "=" : index(op, order))
}

# `v.*`, or with a key `v.*.key`. Once an array is filtered, both apply to each of its elements.
function filter(v, key,    result, i) {
  Filtered[result = make("array", "", Taint[v])] = 1
  if (v in Filtered) for (i = 1; i <= Size[v]; i++) pick(Child[v, i], key, result)
  else pick(v, key, result)
  return result
}

function pick(v, key, result,    i, found) {
  if (!key) for (i = 1; i <= Size[v]; i++) push(result, Child[v, i])
  else if (found = child(v, key)) push(result, found)
}

# Nothing is cut short, because the log could not mask part of a secret.
function describe(v, source,    json) {
  if (tolower(source) ~ /^secrets/) return truthy(v) ? "set" : "empty"
  json = to_json(v, "")
  if (length(json) > 200) return "a long " Type[v]
  return Type[v] == "string" ? "'" substr(json, 2, length(json) - 2) "'" : json
}
