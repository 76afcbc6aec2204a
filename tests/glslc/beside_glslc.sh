#!/bin/bash
# Each command line gives the same exit status, file names, rules for make and SPIR-V version as
# it does with the real glslc.
set -eu
ours=$1
command -v glslc >/dev/null || { echo "skipped: needs glslc"; exit 77; }
shaders=$(cd "$(dirname "$0")/shaders" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir -p "$work/start/sub"
cp -r "$shaders/skin.vert" "$shaders/common" "$work/start/sub"
cd "$work/start"
printf '#version 450\n#pragma shader_stage(vertex)\nvoid main() {}\n' >staged.glsl
printf '#version 450\nvoid main() {}\n' >plain.glsl
printf 'void main() {}\n' >versionless.vert
printf '#version 450\n#include <camera.glsl>\nvoid main() { gl_Position = vec4(X + 1); }\n' >system.vert
printf '#version 450\nuniform sampler2D s;\nvoid main() { gl_FragDepth = texture(s, vec2(0)).x; }\n' >unbound.frag
printf '#version 450\nout vec4 c;\nvoid main() { c = vec4(0); }\n' >unplaced.frag
printf '#version 450\nuniform vec4 u;\nvoid main() { gl_Position = u; }\n' >loose.vert
printf '#version 450\n#extension GL_NONE_such : enable\nvoid main() {}\n' >warns.vert

# What a command line leaves behind, as far as two compilers must agree.
outcome() {
    rm -rf "$work/run" && cp -r "$work/start" "$work/run" && cd "$work/run"
    local status=0
    "$@" <staged.glsl >stdout 2>/dev/null || status=$?
    echo "status $status"
    find . -type f | sort | while read -r file; do
        echo "$file"
        case $(head -c 4 "$file" | od -An -tx1) in
        ' 03 02 23 07') head -c 8 "$file" | od -An -tx4 ;;
        ' 7b 30 78 30' | ' 30 78 30 37') head -c 22 "$file" && tail -c 2 "$file" ;;
        *) grep -aE '^[a-z./]+: ' "$file" || true ;;
        esac
    done
}

failures=0
while read -ra words; do
    (outcome glslc "${words[@]}") >"$work/theirs"
    (outcome "$ours" "${words[@]}") >"$work/ours"
    diff "$work/theirs" "$work/ours" ||
        { echo "differs: ${words[*]}" && failures=$((failures + 1)); }
done <<'LINES'
sub/skin.vert
-c sub/skin.vert staged.glsl
-S sub/skin.vert staged.glsl
-E sub/skin.vert
-O -g sub/skin.vert -o out.bin
-Os -c sub/skin.vert -o -
-M sub/skin.vert staged.glsl
-MM sub/skin.vert -o rule
-MD sub/skin.vert
-MD -S sub/skin.vert
-MD -c sub/skin.vert -o sub/out.spv
-MD -MF rule -MT other sub/skin.vert -o out.spv
-MF rule sub/skin.vert
-c -mfmt=c staged.glsl
-c -mfmt=num staged.glsl -o words.inc
-S -mfmt=c staged.glsl
-c -mfmt=other staged.glsl
-c -Isub/common -DX=2 system.vert
-c -I sub/common -DX system.vert
-c -DX=2 system.vert
-c plain.glsl
-c -fshader-stage=comp -fshader-stage=fragment plain.glsl
-c plain.glsl -fshader-stage=frag
-c -fshader-stage=other plain.glsl
-fshader-stage=vert - -o out.spv
-c -fentry-point=main -x glsl staged.glsl
-c versionless.vert
-c -std=450core versionless.vert
-c -std=310es versionless.vert
-c -std=451 versionless.vert
-c unbound.frag staged.glsl
-c -fauto-bind-uniforms unbound.frag
-c -fauto-bind-uniforms -ftexture-binding-base frag 4 -fubo-binding-base 2 unbound.frag
-c -fubo-binding-base
-c -O -finvert-y staged.glsl
-c unplaced.frag
-c -fauto-map-locations unplaced.frag
-c -fauto-map-locations loose.vert
-c --target-env=opengl loose.vert
-c --target-env=opengl -fauto-map-locations loose.vert
-c --target-env=vulkan staged.glsl
-c --target-env=vulkan1.1 staged.glsl
-c --target-env=vulkan1.3 staged.glsl
-c --target-env=vulkan1.1 --target-spv=spv1.4 staged.glsl
-c --target-env=other staged.glsl
-c warns.vert
-c -Werror warns.vert
-c -w -Werror warns.vert
staged.glsl sub/skin.vert
-c staged.glsl sub/skin.vert -o out.spv
-c missing.vert
--other staged.glsl
-c
LINES
[ $failures = 0 ]
