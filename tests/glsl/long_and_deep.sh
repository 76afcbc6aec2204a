#!/bin/bash
# What is only long compiles, whatever its length; what is deep is refused by name of its limit.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
count=50000

repeat() { yes -- "$1" | head -n "${2:-$count}" | tr -d '\n'; }

# expect STATUS TITLE GLOBALS STATEMENTS
expect() {
    printf '#version 430\nin float x;\nout float y;\n%s\nvoid main() { %s }\n' "$3" "$4" >"$work/a.frag"
    local status=0
    "$SHALE" check --link "$work/a.frag" 2>"$work/errors" || status=$?
    if [ $status != "$1" ] || { [ "$1" = 1 ] && ! grep -q 'error: .*limit' "$work/errors"; }; then
        echo "$2: exit status $status"
        cut -c1-200 "$work/errors"
        exit 1
    fi
}

expect 0 sum '' "y = x$(repeat ' + x');"
expect 0 'constant sum' "const int n = 1$(repeat ' + 1');" "float a[n - $count]; y = a[0];"
expect 0 commas '' "y = x$(repeat ', y += x');"
expect 0 conjunction '' "y = float(x > 0.0$(repeat ' && x < 1.0'));"
expect 0 statements '' "$(repeat 'y += x;')"
expect 0 'escaped quotes' "#define UNCLOSED \"$(repeat '\"' 500000)" ''
expect 0 cases '' "switch (int(x)) { $(seq -f 'case %g: y = x; break;' 5000) default: y = 0.0; }"

expect 1 parentheses '' "y = $(repeat '(')x$(repeat ')');"
expect 1 negations '' "y = $(repeat '- ')x;"
expect 1 swizzles '' "y = x$(repeat .x);"
expect 1 assignments '' "$(repeat 'y = ')x;"
expect 1 choices '' "y = $(repeat 'x > 0.0 ? x : ')x;"
expect 1 blocks '' "$(repeat '{')$(repeat '}')"
expect 1 'else if' '' "$(repeat 'if (x > 0.0) y = x; else ');"
expect 1 initialisers "float a[1] = $(repeat '{');" ''
expect 1 dimensions "float a$(repeat '[1]');" ''
expect 1 'array size' 'float a[2000000000];' ''
expect 1 structures "struct S0 { float a; };
    $(for i in $(seq 300); do echo "struct S$i { S$((i - 1)) a; };"; done)" ''
expect 1 calls "void f0() {} $(for i in $(seq 300); do echo "void f$i() { f$((i - 1))(); }"; done)" \
    'f300();'
