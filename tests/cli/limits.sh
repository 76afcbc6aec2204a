#!/bin/bash
# Input past a limit is refused, with a message that names the limit.
. tests/cli/common.sh

repeat() {
    head -c "$2" /dev/zero | tr '\0' "$1"
}

echo "void main() { gl_FragColor = $(repeat '(' 200000) vec4(1) $(repeat ')' 200000); }" >parentheses.frag
echo "void main() $(repeat '{' 200000) $(repeat '}' 200000)" >braces.frag
echo "#if $(repeat '(' 200000) 1" >condition.frag
echo 'float a[2000000000]; void main() { gl_FragColor = vec4(a[7]); }' >array.frag
printf '#extension GL_GOOGLE_include_directive : enable\n#include "self.frag"\n' >self.frag
repeat ' ' 17000000 >large.frag
{
    echo '#define M0 1.0'
    for i in $(seq 40); do echo "#define M$i M$((i - 1)) + M$((i - 1))"; done
    echo 'void main() { gl_FragColor = vec4(M40); }'
} >macros.frag
{
    echo 'float f0(float x) { return sin(x); }'
    for i in $(seq 40); do echo "float f$i(float x) { return f$((i - 1))(f$((i - 1))(x)); }"; done
    echo 'void main() { gl_FragColor = vec4(f40(gl_FragCoord.x)); }'
} >calls.frag

for name in parentheses braces condition array self large macros calls; do
    expect 1 'error: .*limit' compile $name.frag --target mali-400
done

echo "void main() { gl_FragColor = $(repeat '(' 300) vec4(1) $(repeat ')' 300); }" >deep.frag
expect 1 'limit' check deep.frag
expect 0 '' check deep.frag --limit nesting=1000
expect 1 "limit 'memory'" a.vert --limit memory=100000

cat >endless.shader_test <<'END'
[vertex shader passthrough]
[fragment shader]
uniform float stop;
void main() { float x = 0.0; while (stop == 0.0) x = sin(x); gl_FragColor = vec4(x); }
[test]
draw rect -1 -1 2 2
probe rgba 0 0 0 0 0 0
END
expect 1 '^fail .*step' run endless.shader_test --target ir
expect 1 '^fail .*step' run endless.shader_test --target mali-400
finish
