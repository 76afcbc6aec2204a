#!/bin/bash
# Vertex programs past a limit of the GP are refused with that limit, and compile with
# --mali-unproven where the error says that they will.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# shader NAME DECLARATIONS BODY: the body leaves its result in s.
shader() {
    echo "attribute vec4 a; $2 void main() { vec4 s = a; $3 gl_Position = s; }" > "$work/$1.vert"
}

# refused NAME PATTERN...
refused() {
    local name=$1 status=0
    shift
    "$SHALE" "$work/$name.vert" > /dev/null 2> "$work/errors" || status=$?
    for pattern; do
        if [ "$status" != 1 ] || ! grep -qE -e "$pattern" "$work/errors"; then
            echo "$name: status $status; wanted 1, and an error like '$pattern'"
            cut -c1-200 "$work/errors"
            exit 1
        fi
    done
}

# uses NAME FEATURE
uses() {
    "$SHALE" compile "$work/$1.vert" --target mali-400 --mali-unproven -o "$work/out" \
        --reflect "$work/facts"
    grep -q "$2" "$work/facts" || { echo "$1: does not report $2"; exit 1; }
}

shader long 'uniform vec4 u;' "$(printf 's = s.yzwx * u + a; %.0s' {1..300})"
refused long 'long.vert:1:[0-9]+: error: .* needs 6[0-9][0-9] instructions; .* holds 512'

shader bones 'uniform vec4 u[200];' 's *= u[int(a.x)];'
refused bones 'holds 512' 'note: .*--mali-unproven'
uses bones 'indexed.load'

shader array 'uniform int n;' \
    'vec4 v[50]; for (int i = 0; i < n; i++) v[i] = s = s * a; s = v[int(a.x)];'
refused array '--mali-unproven'
uses array 'memory.store'

# All 96 values are needed for the sum, and again after it.
shader crowded 'uniform vec4 u[24];' "$(for i in {0..23}; do echo "vec4 v$i = floor(a * u[$i]);"; done
    for i in {0..23}; do echo "s += dot(v$i, a);"; done
    for i in {0..23}; do echo "s = s * v$i;"; done)"
refused crowded 'more values at once than the 64 .*--mali-unproven'
uses crowded 'memory.store'

shader full 'uniform vec4 u[301];' 's = s * u[300] * u[0] + vec4(2, 3, 4, 5); s *= vec4(6, 7, 8, 9);'
refused full 'needs 305 rows of memory .* holds 304'
