#!/bin/bash
# Each shader states what its module has and lacks. That must hold of our modules, and of what we
# make when we read them back, or read glslc's.
compiler=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$(dirname "$0")/extensions" || exit 1
environment=--target-env=vulkan1.2
status=0

fail() {
    echo "$shader, $how: $1"
    status=1
}

judge() {
    spirv-val --target-env vulkan1.2 "$1" || fail 'is not valid'
    "$SHALE" disasm "$1" >"$work/listing"
    while read -r _ verdict pattern; do
        grep -qE "$pattern" "$work/listing" && found=has: || found=lacks:
        [ "$found" = "$verdict" ] || fail "$found $pattern"
    done < <(grep -E '^(//|;) (has|lacks):' "$shader")
}

read_back() {
    how+=', read back'
    "$SHALE" compile "$work/a.spv" --target spirv $environment -o "$work/b.spv" || fail 'is refused'
    judge "$work/b.spv"
}

for shader in *.spvasm; do
    how=spirv-as
    spirv-as --target-env vulkan1.2 "$shader" -o "$work/a.spv"
    read_back
done

for shader in *.vert *.frag *.comp; do
    for how in "$compiler -O0" "$compiler -O" glslc; do
        rm -f "$work"/*.spv
        $how $environment "$shader" -o "$work/a.spv" || fail 'is refused'
        [ "$how" = glslc ] || judge "$work/a.spv"
        read_back
    done
done

# Specialised after two trips, the tile has 3 rows of 8 and 1 more.
shader=tiles.comp
"$compiler" -O $shader -o "$work/a.spv"
"$SHALE" compile "$work/a.spv" --target spirv -o "$work/b.spv"
"$SHALE" compile "$work/b.spv" --spec 0=3 --spec 1=true --spec 3=8 --target ir -S |
    grep -q '^shared .*float\[27\]' || fail 'does not follow its constants'

# What is unused stays unless the module is optimised, and a base moves the bindings of its kind.
shader=unused.frag
printf '%s\n' '#version 450' 'layout(binding = 1) uniform sampler2D picture;' \
    'layout(binding = 2) uniform Block { vec4 tint; };' 'layout(location = 3) in vec2 uv;' \
    'void main() {}' >"$work/$shader"
while IFS=: read -r how expected; do
    places=$("$compiler" $how -S "$work/$shader" -o - | grep -oE '(Binding|Location) [0-9]+' | xargs)
    [ "$places" = "$expected" ] || fail "has '$places'"
done <<'CASES'
-O0:Binding 1 Binding 2 Location 3
-O:
-O -fpreserve-bindings -fubo-binding-base 10:Binding 1 Binding 12 Location 3
-ftexture-binding-base frag 4 -fubo-binding-base vert 10:Binding 5 Binding 2 Location 3
CASES
exit $status
