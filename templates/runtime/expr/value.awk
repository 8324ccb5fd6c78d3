# GitHub's expression language. A value is a number that indexes Type, Data (a scalar's content)
# and Taint (outsiders wrote it). A collection has Size, Child and Key, and Slot to find a key.
# Globals are capitalised, and the parameters after a gap are locals.

function make(type, data, taint) {
  Type[++Values] = type
  Data[Values] = data
  Taint[Values] = taint && type !~ /^(null|boolean|number)$/
  return Values
}

function boolean(truth) { return make("boolean", truth ? 1 : 0) }
function is_scalar(v) { return Type[v] != "array" && Type[v] != "object" }
function push(array, v) { Child[array, ++Size[array]] = v }

# Keys ignore case, except those of `env`.
function slot(object, key) { return object SUBSEP (object == Env ? key : upper(key)) }

function put(object, key, v,    at) {
  at = slot(object, key)
  if (!(at in Slot)) {
    Slot[at] = ++Size[object]
    Key[object, Size[object]] = key
  }
  return Child[object, Slot[at]] = v
}

# These two give 0 if there is no such child.
function member(object, key,    at) {
  at = slot(object, key)
  return (at in Slot) ? Child[object, Slot[at]] : 0
}

function child(v, key,    n) {
  if (Type[v] == "object") return is_scalar(key) ? member(v, text(key)) : 0
  n = number(key)
  return (n != "NaN" && n >= 0 && n < Size[v] + 0) ? Child[v, int(n) + 1] : 0
}

function tainted(v,    i) {
  for (i = 1; i <= Size[v] && !Taint[v]; i++) if (tainted(Child[v, i])) return 1
  return Taint[v]
}

function truthy(v) {
  if (Type[v] == "string") return Data[v] != ""
  return !is_scalar(v) || (number(v) != "NaN" && number(v) != 0)
}

function text(v) {
  if (Type[v] == "number") return number_text(Data[v], 15)
  if (Type[v] == "boolean") return Data[v] ? "true" : "false"
  if (!is_scalar(v)) return Type[v] == "array" ? "Array" : "Object"
  return Data[v] ""
}

# Awks disagree about NaN, so the string "NaN" stands for it.
function number(v) {
  if (Type[v] == "string") return parse_number(Data[v])
  return Type[v] == "null" ? 0 : is_scalar(v) ? Data[v] : "NaN"
}

function parse_number(s,    n) {
  if (s ~ /^[ \t-\r]*$/) return 0
  match(s, /[^ \t-\r]+/)
  if (substr(s, RSTART + RLENGTH) !~ /^[ \t-\r]*$/) return "NaN"
  s = substr(s, RSTART, RLENGTH)
  if (s ~ /^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$/) return s + 0
  if (s ~ /^[-+]?Infinity$/) return (s ~ /^-/ ? -1 : 1) * 2 ^ 1024
  if (s !~ /^0(x[0-9a-fA-F]+|o[0-7]+)$/) return "NaN"
  n = in_base(s ~ /^0x/ ? 16 : 8, substr(s, 3))
  return n >= 2 ^ 32 ? "NaN" : n >= 2 ^ 31 ? n - 2 ^ 32 : n
}

function in_base(base, digits,    i, n) {
  for (i = 1; i <= length(digits); i++)
    n = n * base + index("123456789abcdef", tolower(substr(digits, i, 1)))
  return n
}

function number_text(n, digits) {
  if (n == "NaN") return n
  if (n == 0) return "0"
  if (n == 2 * n) return n > 0 ? "Infinity" : "-Infinity"
  return sprintf("%." digits "G", n)
}

# Gives "<", "=", ">" or, for values that have no order, "?".
function compare(a, b,    x, y) {
  if (!is_scalar(a)) return a == b ? "=" : "?"
  if (Type[a] == "string" && Type[b] == "string") {
    x = upper(Data[a])
    y = upper(Data[b])
  } else if ((x = number(a)) == "NaN" || (y = number(b)) == "NaN") {
    return "?"
  }
  return x < y ? "<" : x > y ? ">" : "="
}

function upper(s,    letter) {
  if (s ~ /[\302-\322]/) {
    if (!Letters) learn_letters()
    for (letter in Capital) if (index(s, letter)) gsub(letter, Capital[letter], s)
  }
  return toupper(s) ""
}

# The small letters of European Latin, Greek and Cyrillic, as first:last:step:offset of capital.
function learn_letters(    ranges, i, range, code) {
  Letters = split("181:181:1:743 224:246:1:-32 248:254:1:-32 255:255:1:121 257:303:2:-1 " \
    "307:311:2:-1 314:328:2:-1 331:375:2:-1 378:382:2:-1 537:539:2:-1 940:940:1:-38 " \
    "941:943:1:-37 945:961:1:-32 962:962:1:-31 963:971:1:-32 972:972:1:-64 973:974:1:-63 " \
    "1072:1103:1:-32 1104:1119:1:-80 1169:1169:1:-1", ranges, " ")
  for (i = 1; i <= Letters; i++) {
    split(ranges[i], range, ":")
    for (code = range[1] + 0; code <= range[2] + 0; code += range[3])
      Capital[utf8(code)] = utf8(code + range[4])
  }
}

function utf8(code,    room, tail) {
  if (code < 128) return sprintf("%c", code)
  for (room = 64; code >= room; room /= 2) {
    tail = sprintf("%c", 128 + code % 64) tail
    code = int(code / 64)
  }
  return sprintf("%c", 256 - 2 * room + code) tail
}

# Joins by halves, because appending piece by piece takes quadratic time.
function concat(pieces, first, last,    middle) {
  if (first >= last) return first == last ? pieces[first] "" : ""
  middle = int((first + last) / 2)
  return concat(pieces, first, middle) concat(pieces, middle + 1, last)
}

# A message never quotes a value, which could be part of a secret.
function fail(message) {
  print message
  exit 1
}
