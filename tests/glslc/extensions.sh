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
    done < <(grep -E '^// (has|lacks):' "$shader")
}

for shader in *; do
    for how in "$compiler -O0" "$compiler -O" glslc; do
        rm -f "$work"/*.spv
        $how $environment "$shader" -o "$work/a.spv" || fail 'is refused'
        [ "$how" = glslc ] || judge "$work/a.spv"
        how+=', read back'
        "$SHALE" compile "$work/a.spv" --target spirv $environment -o "$work/b.spv" ||
            fail 'is refused'
        judge "$work/b.spv"
    done
done
exit $status
