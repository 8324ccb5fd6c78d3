# Like GitHub's, the reader also takes single quotes, bare keys, a trailing comma and NaN. It
# looks at Json through a small window at At, so its time is linear.

function from_json(source, taint,    v) {
  Json = source
  At = 1
  v = read_value(taint, 0)
  if (peek() != "") not_json()
  return v
}

function read_value(taint, depth,    c, v, end, key) {
  if (depth > 128) not_json()
  c = peek()
  if (c == "\"" || c == "'") return make("string", read_string(c), taint)
  if (c != "[" && c != "{") return json_word(read_while("^[-+.$_0-9A-Za-z]+"))
  v = make(c == "[" ? "array" : "object", "", taint)
  end = c == "[" ? "]" : "}"
  for (At++; (c = peek()) != end;) {
    if (end == "]") {
      push(v, read_value(taint, depth + 1))
    } else {
      key = c == "\"" || c == "'" ? read_string(c) : read_while("^[$_0-9A-Za-z]+")
      if (peek() != ":" || c == ":") not_json()
      At++
      put(v, key, read_value(taint, depth + 1))
    }
    if ((c = peek()) == ",") At++
    else if (c != end) not_json()
  }
  At++
  return v
}

function json_word(word,    v) {
  if (word == "" || word ~ /^0[0-9o]/ || !(v = constant(word))) not_json()
  return v
}

# The value of a word such as `true` or `1.5`, else 0.
function constant(word,    n) {
  if (word == "null") return make("null")
  if (word == "true" || word == "false") return boolean(word == "true")
  n = parse_number(word)
  return n != "NaN" || word == "NaN" ? make("number", n) : 0
}

function read_string(quote,    pieces, n, c) {
  for (At++;;) {
    pieces[++n] = read_while("^[^\\\\" quote "]+")
    c = substr(Json, At++, 1)
    if (c == quote) return concat(pieces, 1, n)
    c = substr(Json, At++, 1)
    if (c ~ /[btnfr]/) c = substr("\b\t\n\f\r", index("btnfr", c), 1)
    else if (c == "u") c = read_unicode()
    else if (c == "" || !index("\"'\\/", c)) not_json()
    pieces[++n] = c
  }
}

function read_unicode(    code) {
  if (substr(Json, At, 4) !~ /^[0-9a-fA-F][0-9a-fA-F][0-9a-fA-F][0-9a-fA-F]$/) not_json()
  code = in_base(16, substr(Json, At, 4))
  At += 4
  if (code < 55296 || code > 57343) return utf8(code)
  # Half of a UTF-16 pair.
  if (code > 56319 || tolower(substr(Json, At, 6)) !~ /^\\ud[c-f][0-9a-f][0-9a-f]/) return utf8(65533)
  At += 6
  return utf8(65536 + (code - 55296) * 1024 + in_base(16, substr(Json, At - 4, 4)) - 56320)
}

function read_while(pattern,    start) {
  for (start = At; match(substr(Json, At, 64), pattern);) {
    At += RLENGTH
    if (RLENGTH < 64) break
  }
  return substr(Json, start, At - start)
}

function peek(    c) {
  while ((c = substr(Json, At, 1)) == " " || c == "\n" || c == "\t" || c == "\r") At++
  return c
}

function not_json() { fail("the text is not JSON, near byte " At) }

# With a newline as `margin` this is toJSON. With "" it is one line, and numbers are exact.
function to_json(v, margin,    pieces, i, inner, key) {
  if (Type[v] == "string") return json_string(Data[v])
  if (Type[v] == "null") return "null"
  if (Type[v] == "number" && margin == "" && parse_number(text(v)) != Data[v])
    return number_text(Data[v], 17)
  if (is_scalar(v)) return text(v)
  inner = margin == "" ? "" : margin "  "
  for (i = 1; i <= Size[v]; i++) {
    if (Type[v] == "object") key = json_string(Key[v, i]) (margin == "" ? ":" : ": ")
    pieces[i] = inner key to_json(Child[v, i], inner) (i < Size[v] ? "," : margin)
  }
  return Type[v] == "array" ? "[" concat(pieces, 1, i - 1) "]" : "{" concat(pieces, 1, i - 1) "}"
}

function json_string(s,    code, c, letter) {
  gsub(/[\\"]/, "\\\\&", s)
  if (s ~ /^[ -~]*$/) return "\"" s "\""
  for (code = 0; code < 32; code++) {
    if (!index(s, c = utf8(code))) continue
    letter = code >= 8 && code != 11 ? substr("btn.fr", code - 7, 1) : ""
    gsub(c, "\\" (letter == "" ? sprintf("u%04x", code) : letter), s)
  }
  gsub(/\302\205/, "\\u0085", s)
  gsub(/\342\200\250/, "\\u2028", s)
  gsub(/\342\200\251/, "\\u2029", s)
  return "\"" s "\""
}
