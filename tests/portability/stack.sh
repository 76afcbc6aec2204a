#!/bin/bash
# Input that nests just as deeply as the limit allows, or is very long, compiles for every target on
# a stack of 256 KiB.
#   stack.sh DIGEST
set -eu
digest=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
depth=250 length=3000

repeat() { yes -- "$1" | head -n "${2:-$depth}" | tr -d '\n'; }

# Each line of a numbered chain: N stands for its number, and M for the one before.
chain() { seq $depth | awk -v line="$1" '{ s = line; gsub(/N/, $1, s); gsub(/M/, $1 - 1, s); print s }'; }

# shader NAME GLOBALS STATEMENTS
shader() {
    printf '#version 430\nin float x;\nout float y;\nuniform int n;\n%s\nvoid main() { y = 0.0; %s }\n' \
        "$2" "$3" > "$1.frag"
}

shader parentheses '' "y = $(repeat '(')x$(repeat ')');"
shader sums '' "y = $(repeat 'x + (' $((depth / 2)))x$(repeat ')' $((depth / 2)));"
shader built_ins '' "y = $(repeat 'sin(')x$(repeat ')');"
shader constructors '' "y = $(repeat 'float(')x$(repeat ')');"
shader indices 'uniform int a[2];' "y = float($(repeat 'a[')n$(repeat ']'));"
shader choices '' "y = $(repeat 'x > y ? sin(y) : ')x;"
shader assignments '' "$(repeat 'y += ')x;"
shader blocks '' "$(repeat '{')y = x;$(repeat '}')"
shader branches '' "$(repeat 'if (x > y++) ')y = x;"
shader loops '' "$(repeat 'while (x > y++) ')y *= x;"
shader structures "struct S0 { float a; }; $(chain 'struct SN { SM a; };') uniform S$depth u;" \
    "S$depth copy = u; y = copy == u ? copy$(repeat .a $((depth - 4))).a.a.a.a.a : x;"
shader dimensions "uniform float u$(repeat '[1]');" "float copy$(repeat '[1]') = u; y = copy$(repeat '[n]');"
shader initialisers "const float c$(repeat '[1]') = $(repeat '{')1.0$(repeat '}');" "y = c$(repeat '[0]');"
shader calls "void f0() { y++; } $(chain 'void fN() { if (x > y) return; fM(); }')" "f$depth();"
shader nested_calls "void f0() { y++; } $(depth=16 chain "void fN() { $(repeat 'if (x > y++) ') fM(); }")" 'f16();'
shader macros "#define A0 x
$(chain '#define AN AM')
#define F(a) a" "y = A$depth + $(repeat 'F(')x$(repeat ')');"
shader conditions "#if $(repeat '(')1$(repeat ')')
#endif" ''
shader long_sum '' "y = x$(repeat ' * x + x' $length);"
shader long_branches '' "$(repeat 'if (x > y) return; y += x;' $length)"
shader long_loop '' "while (x > y) { $(repeat 'if (x == y) continue; y += x;' $length) }"
shader long_switch '' "switch (n) { $(seq -f 'case %g: y += x;' $length) }"

status=0
for file in *.frag; do
    if ! "$digest" 1 "$file" > results || ! grep -q ' ok spirv ' results; then
        echo "fail $file"
        status=1
    fi
done
exit $status
