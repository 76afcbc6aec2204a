#!/bin/bash
# Shaders that press on a limit of the chip, and what the back ends must still make of them.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# at_most FILE KEY VALUE
at_most() {
    local got
    got=$("$SHALE" stats --json --target mali-400 "$work/$1" | grep -oE "\"$2\": *[0-9]+")
    [ "${got##*[: ]}" -le "$3" ] || { echo "$1 has $got, more than $3"; exit 1; }
}

# As filters are written: all texels, then all weights, then the sum.
{
    echo 'uniform sampler2D s; uniform vec2 d; varying vec2 p; void main() {'
    for i in {1..24}; do echo "vec3 c$i = texture2D(s, p + $i.0 * d).rgb;"; done
    for i in {1..24}; do echo "float w$i = exp2(-abs(p.x - $i.0));"; done
    echo "gl_FragColor = vec4(vec3(0) $(for i in {1..24}; do echo "+ c$i * w$i"; done), 1); }"
} > "$work/filter.frag"
at_most filter.frag spills 0

# All eight texels wait for their sum, so some must be stored, but each only once.
{
    echo 'uniform sampler2D s; varying vec4 p; void main() { vec4 sum = vec4(0);'
    for i in {1..8}; do echo "vec4 c$i = texture2D(s, p.xy * $i.0); sum += c$i;"; done
    for i in {1..8}; do echo "sum = sum * c$i + sum.wxyz;"; done
    echo 'gl_FragColor = sum; }'
} > "$work/crowded.frag"
at_most crowded.frag spills 5

# Unrolled, the two loops are too long for the GP, but the first alone is not.
cat > "$work/loops.vert" <<'END'
uniform vec4 step;
void main()
{
    vec4 sum = gl_Vertex;
    for (int i = 0; i < 30; i++)
        sum = floor(abs(sum.yzwx + step));
    for (int i = 0; i < 100; i++)
        sum = floor(abs(sum.wxyz + step.wzyx));
    gl_Position = sum;
}
END
at_most loops.vert loops 1
