#!/bin/bash
# Vertex programs past a limit of the GP are refused with that limit, and compile with
# --mali-unproven where the error says that they will.
. tests/cli/common.sh

# shader NAME DECLARATIONS BODY: the body leaves its result in s.
shader() {
    echo "attribute vec4 a; $2 void main() { vec4 s = a; $3 gl_Position = s; }" >"$1.vert"
}

# refused NAME PATTERN
refused() { expect 1 "$2" "$1.vert"; }

# uses NAME FEATURE
uses() { expect 0 "$2" compile "$1.vert" --target mali-400 --mali-unproven -o code --reflect -; }

shader long 'uniform vec4 u;' "$(printf 's = s.yzwx * u + a; %.0s' {1..300})"
refused long 'long.vert:1:[0-9]+: error: .* needs 6[0-9][0-9] instructions; .* holds 512'

shader bones 'uniform vec4 u[200];' 's *= u[int(a.x)];'
refused bones 'holds 512'
check grep -q 'note: .*--mali-unproven' err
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
finish
