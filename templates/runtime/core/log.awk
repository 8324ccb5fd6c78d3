# The log filter. A record is a piece of the stream, in which `eol` stands for a line's end.
# The first line is a token that marks the job's own instructions.
BEGIN { eol = "\034"; cr = "\036"; command_start = eol "[ \t]*::"; longest = 100 }

# A carriage return ends a line too, so that a progress bar is live.
index($0, cr) { gsub(cr eol "?", eol) }

!index($0, eol) {
  held = held $0
  if (length(held) >= 65536) release()
  next
}

{
  text = held $0
  count = split(text, lines, eol)
  held = lines[count]
  if (is_plain(text)) {
    text = substr(text, 1, length(text) - length(held))
    gsub(eol, "\n", text)
    printf "%s", text
  } else {
    for (row = 1; row < count; row++) take(lines[row])
  }
  fflush()
}

END { if (held != "") show(held) }

# Nearly every piece holds no command and no secret, and so passes as a whole.
function is_plain(text,    i) {
  if (token == "" || index(text, "##[")) return 0
  if (index(text, "::") && (index(text, token) || eol text ~ command_start)) return 0
  for (i = 1; i <= masks; i++) if (index(text, mask[i])) return 0
  return 1
}

function take(line,    at) {
  if (token == "") { token = line; return }
  at = index(line, token " ")
  if (at != 1) handle(at ? substr(line, 1, at - 1) : line)
  if (at) instruct(substr(line, at + length(token) + 1))
}

# Of a very long line, only a command is kept whole. Else its tail is, in which a secret may begin.
function release() {
  if (held ~ /^[ \t]*::/ && length(held) < 1048576) return
  held = hide(held)
  printf "%s", substr(held, 1, length(held) - longest)
  held = substr(held, length(held) - longest + 1)
  fflush()
}

function instruct(order) {
  if (order ~ /^mask /) add_mask(substr(order, 6))
  else if (order ~ /^commands /) commands = substr(order, 10)
  else {
    resume = ""
    print (fflush() ? "failed" : "        ") > "/dev/stderr"
    fflush("/dev/stderr")
  }
}

function handle(line,    head, name, data) {
  if (match(line, /^[ \t]*::[^:]/) && (data = index(substr(line, RLENGTH), "::"))) {
    head = substr(line, RLENGTH, data - 1)
    data = substr(line, RLENGTH + data + 1)
  } else if (match(line, /##\[[^]]+\]/)) {
    head = substr(line, RSTART + 3, RLENGTH - 4)
    data = substr(line, RSTART + RLENGTH)
  }
  name = tolower(head)
  sub(/ .*/, "", name)

  if (resume != "") {
    if (tolower(head) == resume) resume = ""
    else show(line)
  } else if (name == "stop-commands") resume = tolower(data)
  else if (name == "group") show("--- " unescape(data))
  else if (name ~ /^(error|warning|notice)$/) show(name ": " place(head) unescape(data))
  else if (name ~ /^(add-mask|set-output|save-state|set-env|add-path)$/) {
    if (name == "add-mask") add_masks(unescape(data))
    print name "\n" property(head, "name") "\n" data >> commands
    close(commands)
  } else if (name !~ /^(endgroup|debug|echo|add-matcher|remove-matcher)$/) show(line)
}

function property(head, name) {
  if (!match(head, "[ ,;]" name "=[^,;]*")) return ""
  return substr(head, RSTART + length(name) + 2, RLENGTH - length(name) - 2)
}

function place(head,    file, row) {
  file = property(head, "file")
  row = property(head, "line")
  return file == "" ? "" : file (row == "" ? "" : ":" row) ": "
}

function unescape(text) {
  gsub(/%0D|%0A/, "\n", text)
  gsub(/%25/, "%", text)
  return text
}

function add_masks(value,    lines, count, i) {
  count = split(value, lines, "\n")
  for (i = 1; i <= count; i++) add_mask(lines[i])
}

function add_mask(text,    escaped) {
  gsub(/^[ \t]+|[ \t]+$/, "", text)
  if (text == "" || text in known) return
  known[text]
  mask[++masks] = text
  # `toJSON` prints it with escapes.
  escaped = text
  if (gsub(/["\\]/, "\\\\&", escaped)) mask[++masks] = escaped
  if (length(escaped) > longest) longest = length(escaped)
}

function show(text) { print hide(text) }

# Masks that overlap are hidden as one, so that neither shows the other's rest.
function hide(text,    shown, start, end, at, i) {
  while (1) {
    start = 0
    for (i = 1; i <= masks; i++) {
      at = index(text, mask[i])
      if (at && (!start || at < start)) start = at
    }
    if (!start) return shown text
    for (at = end = start; at == start || at < end; at++)
      for (i = 1; i <= masks; i++)
        if (at + length(mask[i]) > end && substr(text, at, length(mask[i])) == mask[i])
          end = at + length(mask[i])
    shown = shown substr(text, 1, start - 1) "***"
    text = substr(text, end)
  }
}
