#!/bin/bash
# Each command: its output, its flags and its exit status.
. tests/cli/common.sh

expect 0 '^fragment: 1 instructions' a.vert a.frag
expect 0 '^shale [0-9]+\.[0-9]+\.[0-9]+$' --version

# Each command has an example in its help, and its own flags in the man page and the completion.
. "$project/packaging/shale.bash"
completes() {
    read -ra COMP_WORDS <<<"$1"
    COMP_LINE=$1 COMP_POINT=${#1} COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) _shale "$SHALE"
    test "${COMPREPLY[*]}" = "$2"
}
expect 0 '^  shale scene.vert' --help
commands=$(sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p' out)
check test "$(echo $commands)" = 'compile check stats report run preview replay disasm opt'
for command in $commands; do
    expect 0 "^  .*shale $command " $command --help
    check grep -q "^.BI $command " "$project/packaging/shale.1"
    for flag in $(grep -oE '^  -[-a-zA-Z0-9]+' out); do
        check grep -qF -- "${flag//-/\\-}" "$project/packaging/shale.1"
    done
done
check completes 'shale rep' 'report replay'
check completes 'shale stats --bu' --budget
check completes 'shale compile --du' --dump
check completes 'shale run --target ma' 'mali-400 mali-450'
check completes 'shale run --target amd:pol' 'polaris10 polaris11'

expect 2 'no input files'
expect 2 "'compiel' is neither a command nor a file; did you mean 'compile'" compiel a.vert
expect 2 '--target is needed' compile a.vert
expect 2 "unknown target 'mali-9'; there are mali-400" compile a.vert --target mali-9
expect 2 "unknown option '--fast'" a.vert --fast
expect 2 "did you mean '--json'" check a.vert --jsno
expect 2 "did you mean '--reflect'" compile a.vert --target ir --refl a.json
expect 2 '-o needs a value' compile a.vert --target ir -o
expect 2 'does not take --png' check a.vert --png x.png
expect 2 '-j takes a number' check a.vert -j 0
expect 2 "unknown pass 'fold'" opt a.vert --passes fold

expect 0 '' compile a.vert a.frag --target mali-450 -o a.mbs --reflect a.json
check test "$(head -c 4 a.mbs)" = MBS1
check grep -q '"name": "transform"' a.json
expect 0 'texture|sampler' disasm a.mbs
expect 0 '' compile -c a.vert a.frag --target mali-400 -o apart.mbs
check test -s apart.vert.mbs -a -s apart.frag.mbs
printf '[vertex shader]\nvec4 f();\nvoid main() { gl_Position = f(); }\n[fragment shader]\nvoid main() {}
[vertex shader]\nvec4 f() { return vec4(1); }\n' >split.shader_test
expect 0 '' stats -c split.shader_test --target mali-400 --json
check test "$(grep -oP '"stage": "\K\w+' out | xargs)" = 'vertex fragment'
expect 0 'from the front end' compile a.frag --target mali-400 --dump=ir -o /dev/null
expect 0 'after lower_viewport' compile a.vert --target mali-400 -o /dev/null --dump

# IR text reads back to the same bytes, and compiles.
"$SHALE" opt a.frag --passes optimize >a.ir
expect 0 '^shale-ir 1' opt a.ir
check cmp out a.ir
expect 0 '^fragment: 1 instructions' a.ir

printf 'void main() {\n  gl_FragColor = colour;\n}\n' >bad.frag
expect 1 '^bad.frag:2:18: error: ' check a.frag bad.frag --json
check grep -q '^{"file": "a.frag", "ok": true}$' out
check grep -q '^{"file": "bad.frag", "ok": false, "error": "bad.frag:2:18: error: ' out
check grep -qx ' \{17\}^' err
expect 0 '' check bad.frag -D 'colour=vec4(1)'
expect 1 'precision' check a.frag --es

# A program for OpenGL ES 2 compiles without a #version, and its errors are those of ES.
sed '1s/.*/precision mediump float;/' a.frag >es.frag
expect 0 '^fragment: 1 instructions' a.vert es.frag
expect 1 "keyword 'precision' needs" check es.frag
printf '#ifdef GL_ES\n#define X 1.0\n#else\n#define X sin(gl_FragCoord.x)\n#endif\n' >either.frag
echo 'void main() { gl_FragColor = vec4(X); }' >>either.frag
check test "$("$SHALE" either.frag)" = "$("$SHALE" either.frag --es)"
sed -i 's/0\.5/2/' es.frag
expect 1 'write 2.0: .* GLSL ES 1.00' es.frag
check test "$(grep -c error: err)" = 1

# Output keeps the order of the files, whatever the threads do.
files=$(for _ in $(seq 20); do echo a.vert bad.frag a.frag; done)
expect 1 '"compile_us": [0-9]+, "stages": \[\{"stage": "vertex"' stats $files --target mali-400 --json -j 4
check test "$(cut -d '"' -f 4 out | xargs)" = "$(echo $files)"
expect 1 '^2 compiled, 1 failed' stats a.vert bad.frag a.frag --target mali-400

"$SHALE" stats a.frag --target mali-400 --json >old.jsonl
sed -i 's/\* 0.5/* sin(uv.x) + sqrt(uv.y)/' a.frag
expect 0 '^hurt +1 -> ' stats a.frag --target mali-400 --baseline old.jsonl
expect 1 'the budget is at most 1$' stats a.frag --target mali-400 --budget instructions=1
check grep -qx '1 over budget' out
expect 0 '' stats a.frag --target mali-400 --budget instructions=9,spills=0
expect 1 'the budget is at most 1$' stats a.frag --target mali-400 --budget instructions=1 --budget spills=0
expect 2 "unknown budget 'size'" stats a.frag --target mali-400 --budget size=1
expect 2 'needs a number' stats a.frag --target mali-400 --budget spills
expect 2 'for AMD targets only' stats a.frag --target mali-400 --budget waves=4

# Registers have no total, and nor has a single shader.
expect 0 '^( +[0-9]+){3} +-( +[0-9]+){3}  total' stats a.vert a.frag --target mali-400
expect 0 '' stats a.frag --target mali-400
check test "$(grep -c total out)" = 0
sed -i 's/"instructions": 1/"instructions": "1"/' old.jsonl
expect 1 'integers for its figures' stats a.frag --target mali-400 --baseline old.jsonl

# A message with no place still names its file, among many.
expect 0 "^a.frag: warning: the option 'spec' has no effect" stats a.frag --target spirv --spec 0=1

"$SHALE" compile a.frag --target spirv -o a.spv
echo '{"name": "p", "stages": {"frag": {"file": "a.spv", "spec": [{"id": 0, "bits": 7}]}}}' >p.jsonl
expect 0 '^1 compiled' stats p.jsonl --target spirv
sed -i 's/7/"7"/' p.jsonl
expect 1 'on line 1, "bits" must be an integer' stats p.jsonl --target spirv

mkdir -p shaders/inner
cp a.vert shaders
cp a.frag bad.frag shaders/inner
touch shaders/notes.txt
expect 1 '' check shaders --json
check test "$(cut -d '"' -f 4 out | xargs)" = 'shaders/a.vert shaders/inner/a.frag shaders/inner/bad.frag'
expect 1 '^2 compiled, 1 failed' stats shaders/ --target mali-400

cat >green.shader_test <<'END'
[require]
GLSL >= 1.10
SIZE 8 8
[vertex shader passthrough]
[fragment shader]
void main() { gl_FragColor = vec4(0, 1, 0, 1); }
[test]
draw rect -1 -1 2 2
probe all rgba 0 1 0 1
END
sed 's/rgba 0 1/rgba 1 1/' green.shader_test >red.shader_test
expect 1 '^1 passed, 2 failed, 0 skipped$' run green.shader_test red.shader_test none.shader_test --target ir
check grep -q '^fail red.shader_test .' out
expect 0 '^pass green.shader_test$' run green.shader_test --target mali-400 --png g.png --capture g.jsonl
check test "$(head -c 4 g.png | tail -c 3)" = PNG
expect 0 '^1 passed, 0 failed' replay - <g.jsonl
expect 0 ', pp$' disasm g.jsonl
expect 1 'GLSL ES 3.00' check green.shader_test --std 300es
expect 0 '^pass ' run "$project/examples/scene.shader_test" --target mali-450
finish
