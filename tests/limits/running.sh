#!/bin/bash
# A script or capture that would never end, or not fit, fails with a message that names the limit.
. tests/limits/common.sh

# script NAME STATEMENTS COMMANDS [FUNCTIONS]
script() {
    printf '[vertex shader passthrough]\n[fragment shader]\nuniform float stop;\n%s\n[test]\n%s\n' \
        "${4-} void main() { float x = gl_FragCoord.x; $2 gl_FragColor = vec4(x * stop); }" "$3" >"$1.shader_test"
}

draw=$'draw rect -1 -1 2 2\nprobe rgba 0 0 0 0 0 0'
script endless 'while (stop == 0.0) x = sin(x);' "$draw"
script long 'while (x < 100.0 + stop) x++;' "$draw"
for target in ir spirv mali-400 tgsi; do
    refuses steps run endless.shader_test --target $target
    refuses steps run long.shader_test --target $target --limit steps=50
    expect 0 '^pass' run long.shader_test --target $target --limit steps=5000
done

cat >vertices.shader_test <<'END'
[vertex shader]
uniform float stop;
void main() { gl_Position = gl_Vertex; while (stop == 0.0) gl_Position *= gl_Vertex; }
[test]
draw rect -1 -1 2 2
END
refuses steps run vertices.shader_test --target mali-400

script deep 'f60();' "$draw" \
    "void f0() {} $(lines "void f<N>() { $(repeat 'if (stop == 0.0) ' 250) f<M>(); }" 60)"
refuses nesting run deep.shader_test --target ir -O0

script draws '' "$(lines 'draw rect -1 -1 2 2' 100)"$'\nprobe rgba 0 0 0 0 0 0'
expect 0 '^pass' run draws.shader_test --target mali-400 --capture draws.jsonl
refuses drawing run draws.shader_test --target ir --limit drawing=100
script instances '' 'draw instanced rect 2000000000 -1 -1 2 2'
expect 1 '^fail .*from 0 to 4194304' run instances.shader_test --target ir
script textures '' "$(lines 'texture junk 2DArray 0 (4096, 4096, 4096)' 2)"
refuses memory run textures.shader_test --target ir
repeat ' ' 17000000 >large.shader_test
refuses source run large.shader_test --target ir

expect 0 '^pass' replay draws.jsonl
refuses drawing replay draws.jsonl --limit drawing=100
refuses memory replay draws.jsonl --limit memory=100000
expect 0 '' run long.shader_test --target mali-400 --capture long.jsonl
refuses steps replay long.jsonl --limit steps=50
repeat '[' 200000 >deep.jsonl
expect 1 '^fail .*maximum parsing depth' replay deep.jsonl
expect 1 'File too large' replay /dev/zero
finish
