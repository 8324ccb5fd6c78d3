# An expression is a number that indexes Op, Arity and Operand; a leaf has Leaf instead. Source
# has the text of those that `explain` reports. wf2slurm has checked the syntax already.

function parse(source,    e) {
  Unread = source
  advance()
  e = Token == "" ? leaf("literal", make("null")) : parse_binary(1)
  if (Token != "") bad_syntax()
  return e
}

# Moves to the next Token, and adds the previous one to Read.
function advance(    after_operand) {
  Read = Read Token
  after_operand = Token ~ /^[])*A-Za-z_]/
  sub(/^[ \t-\r]+/, "", Unread)
  RLENGTH = 0
  if (Unread ~ /^'/)
    RLENGTH = string_length(Unread)
  else if (Unread ~ /^[-+0-9]/ || (Unread ~ /^\./ && !after_operand))
    match(Unread, /^[-+.0-9A-Za-z]+/)
  else if (Unread != "")
    match(Unread, /^([A-Za-z_][-A-Za-z_0-9]*|[=!<>]=|&&|\|\||.)/)
  Token = substr(Unread, 1, RLENGTH)
  Unread = substr(Unread, RLENGTH + 1)
}

# A doubled quote looks like one string that ends where the next begins.
function string_length(s,    end, more) {
  for (; substr(s, end + 1, 1) == "'"; end += more + 1)
    if (!(more = index(substr(s, end + 2), "'"))) bad_syntax()
  return end
}

function precedence(token) {
  return token == "||" ? 1 : token == "&&" ? 2 : token ~ /^[=!]=$/ ? 3 : token ~ /^[<>]/ ? 4 : 0
}

function parse_binary(lowest,    e, op) {
  for (e = parse_unary(); precedence(op = Token) >= lowest;) {
    advance()
    if (op != Op[e] || precedence(op) > 2) e = node(op, e)
    add_operand(e, parse_binary(precedence(op) + 1))
  }
  return e
}

function parse_unary(    start, word, e, v) {
  if (accept("!")) return node("!", parse_unary())
  start = length(Read) + 1
  word = Token
  advance()
  if (word ~ /^'/) {
    word = substr(word, 2, length(word) - 2)
    gsub(/''/, "'", word)
    return leaf("literal", make("string", word))
  }
  if (word != "" && (v = constant(word))) return leaf("literal", v)
  if (word == "(") {
    e = parse_binary(1)
    expect(")")
    return parse_keys(e)
  }
  if (word !~ /^[A-Za-z_]/) bad_syntax()
  if (!accept("(")) {
    e = parse_keys(leaf("context", word))
  } else {
    for (e = node(tolower(word) "()"); !accept(")"); accept(",")) add_operand(e, parse_binary(1))
    if (Arity[e] && Op[e] != "hashfiles()") return parse_keys(e)
  }
  Source[e] = substr(Read, start)
  return parse_keys(e)
}

function parse_keys(e,    bracket) {
  while ((bracket = accept("[")) || accept(".")) {
    e = node(accept("*") ? "*" : "[]", e)
    if (Op[e] == "[]" && bracket) {
      add_operand(e, parse_binary(1))
    } else if (Op[e] == "[]") {
      if (Token !~ /^[A-Za-z_]/) bad_syntax()
      add_operand(e, leaf("literal", make("string", Token)))
      advance()
    }
    if (bracket) expect("]")
  }
  return e
}

function node(op, first) {
  Op[++Nodes] = op
  if (first) add_operand(Nodes, first)
  return Nodes
}

function leaf(op, content) {
  Leaf[node(op)] = content
  return Nodes
}

function accept(token) {
  if (Token != token) return 0
  advance()
  return 1
}

function add_operand(e, operand) { Operand[e, ++Arity[e]] = operand }
function expect(token) { if (!accept(token)) bad_syntax() }
function bad_syntax() { fail("the expression is not valid") }
