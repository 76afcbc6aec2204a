#!/bin/bash
# A script or capture that would never end, or not fit, fails with a message that names the limit.
. tests/limits/common.sh

# script NAME STATEMENTS COMMANDS [FUNCTIONS]
script() {
    printf '[vertex shader passthrough]\n[fragment shader]\nuniform float stop;\n%s\n[test]\n%s\n' \
        "${4-} void main() { float x = gl_FragCoord.x; $2 gl_FragColor = vec4(x * stop); }" "$3" >"$1.shader_test"
}

draw=$'draw rect -1 -1 2 2\nprobe rgba 0 0 0 0 0 0'
script endless 'while (stop == 0.0) x = -x;' "$draw"
script long 'while (x < 100.0 + stop) x++;' "$draw"
refuses steps run endless.shader_test --target ir
for target in ir spirv mali-400 tgsi; do
    refuses steps run long.shader_test --target $target --limit steps=50
    expect 0 '^pass' run long.shader_test --target $target --limit steps=5000
    refuses drawing run long.shader_test --target $target --limit drawing=100
done

cat >vertices.shader_test <<'END'
[vertex shader]
uniform float stop;
void main() { gl_Position = gl_Vertex; while (stop == 0.0) gl_Position *= gl_Vertex; }
[test]
draw rect -1 -1 2 2
END
refuses steps run vertices.shader_test --target mali-400

# A step takes about the same time, however wide the group and however large a value.
compute() {
    printf '[require]\nGLSL >= 4.30\n[compute shader]\nlayout(local_size_x = %s) in;\n%s\n[test]\ncompute %s\n' \
        "$2" "uniform float stop; void main() { $3 }" "$4" >"$1.shader_test"
}
compute wide 1024 'for (float x = stop; x < 1000.0; x++) barrier();' '1 1 1'
refuses steps run wide.shader_test --target ir --limit steps=100000
compute copies 1 'float a[99999], b[99999]; while (stop == 0.0) a = b;' '1 1 1'
refuses steps run copies.shader_test --target ir -O0 --limit steps=1000000
compute nothing 1 '' $'0 65535 65535\ncompute 0 65535 65535'
expect 0 '^pass' run nothing.shader_test --target ir

script deep 'f60();' "$draw" \
    "void f0() {} $(lines "void f<N>() { $(repeat 'if (stop == 0.0) ' 250) f<M>(); }" 60)"
refuses nesting run deep.shader_test --target ir -O0

script draws '' "$(lines 'draw rect -1 -1 2 2' 100)"$'\nprobe rgba 0 0 0 0 0 0'
expect 0 '^pass' run draws.shader_test --target mali-400 --capture draws.jsonl
refuses drawing run draws.shader_test --target ir --limit drawing=100
# Work that shades next to nothing counts too.
script clears '' "clear color 0 0 0 0"$'\n'"$(lines clear 100)"
script probes '' "$(lines 'probe all rgba 0 0 0 0' 100)"
script lists '' $'newlist GL_COMPILE\n'"$(lines hint 100)"$'\nendlist\n'"$(lines calllist 100)"
script corners '' "$(lines 'draw rect -1 -1 2 2' 5)"$'\nprobe rgba 0 0 0 0 0 0\nprobe rgba 249 249 0 0 0 0'
for name in clears probes lists corners; do
    expect 0 '^pass' run $name.shader_test --target ir
    refuses drawing run $name.shader_test --target ir --limit drawing=50000
done

script keys '' "$(for command in {enable,disable}\ GL_CLIP_PLANE{0..7}; do echo "$command"$'\n'"$draw"; done)"
expect 0 '^pass' run long.shader_test --target ir --limit memory=2000000
refuses memory run keys.shader_test --target ir --limit memory=2000000
script captured '' $'draw arrays GL_POINTS 0 20000\nprobe rgba 0 0 0 0 0 0'
expect 0 '^pass' run captured.shader_test --target mali-400 --limit memory=10000000
refuses memory run captured.shader_test --target mali-400 --limit memory=10000000 --capture none.jsonl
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
{ echo -n '['; repeat '[],' 7000000; } >broad.jsonl
refuses memory replay broad.jsonl
repeat '[' 200000 >deep.jsonl
expect 1 '^fail .*maximum parsing depth' replay deep.jsonl
expect 1 'File too large' replay /dev/zero
finish
