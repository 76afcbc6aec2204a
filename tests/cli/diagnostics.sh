#!/bin/bash
# Messages that need several files, a target or a terminal. tests/glsl/mistakes.cases has the rest.
. tests/cli/common.sh

places() {
    grep -oE '^[a-z.]+:[0-9]+:[0-9]+: [a-z]+' err | xargs
}

echo 'vec4 shade() { return nothing; }' >inner.glsl
printf '\n#include "inner.glsl"\n' >outer.glsl
printf '#include "outer.glsl"\nvoid main() { other; }\n' >chain.frag
expect 1 'that file is included here' check chain.frag
check test "$(places)" = 'inner.glsl:1:23: error outer.glsl:2:10: note chain.frag:1:10: note chain.frag:2:15: error'

sed 's/vec2 uv/vec3 uv/; s/, uv)/, uv.xy)/' a.frag >wide.frag
expect 1 "'vec3' here, but 'vec2' there" a.vert wide.frag
check test "$(places)" = 'wide.frag:3:14: error a.vert:3:14: note'
sed 's/uv/uvs/g' a.frag >misspelled.frag
expect 1 "no output of that name; did you mean 'uv'" a.vert misspelled.frag

# The lines that use up a limit, the largest first.
cat >rows.vert <<'END'
uniform vec4 one;
uniform vec4 lights[100];
uniform mat4 bones[60];
void main() { gl_Position = bones[int(gl_Vertex.x)] * lights[int(gl_Vertex.y)] + one; }
END
expect 1 'accounts for 240$' rows.vert
check test "$(places)" = 'rows.vert:3:14: error rows.vert:3:14: note rows.vert:2:14: note'
{
    echo 'vec4 cheap(vec4 v) { return v * v.yzwx; }'
    echo 'vec4 dear(vec4 v) { return sin(v) + exp(v); }'
    echo "void main() { vec4 v = cheap(gl_Vertex); $(printf 'v = dear(v); %.0s' {1..40})"
    echo 'gl_Position = v; }'
} >long.vert
expect 1 '^long.vert:2:[0-9]+: note: this line accounts for about [0-9]{3,}$' long.vert
check test "$(grep -c note: err)" = 1

# Colour is for a terminal alone.
on_terminal() {
    script -qec "TERM=xterm NO_COLOR=$1 '$SHALE' check $2" /dev/null </dev/null >out
}
for file in chain.frag absent.frag; do
    on_terminal '' $file
    check grep -q $'\e\\[31merror:' out
    on_terminal 1 $file
    check test "$(grep -c $'\e' out)" = 0 -a -s out
    expect 1 '' check $file
    check test "$(grep -c $'\e' err)" = 0
done
finish
