#!/bin/bash
# Vulkan GLSL becomes valid modules, whose listings assemble to the same words.
set -eu
compiler=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$(dirname "$0")/shaders"

for shader in *.vert *.frag *.comp; do
    for level in -O0 -O; do
        "$compiler" $level --target-env=vulkan1.2 "$shader" -o "$work/a.spv"
        spirv-val --target-env vulkan1.2 --scalar-block-layout "$work/a.spv"
        "$compiler" $level --target-env=vulkan1.2 -S "$shader" -o "$work/$shader.spvasm"
        spirv-as --preserve-numeric-ids "$work/$shader.spvasm" -o "$work/b.spv"
        cmp --ignore-initial=20 "$work/a.spv" "$work/b.spv"
    done
done

expect() { grep -qE "$2" "$work/$1.spvasm" || { echo "$1 lacks: $2"; exit 1; }; }
expect bindless.frag 'ArrayStride 12'
expect bindless.frag 'SampledImageArrayNonUniformIndexing'
expect bindless.frag 'StorageBufferArrayNonUniformIndexing'
size=$(sed -nE 's/ *OpDecorate (%[0-9]+) SpecId 0/\1/p' "$work/reduce.comp.spvasm")
expect reduce.comp "OpTypeArray %[0-9]+ $size\$"

# Make reads back the names in a depfile, whatever they hold.
cd "$work"
echo '// empty' >'a b#$.h'
printf '#version 450\n#include "a b#$.h"\nvoid main() {}\n' >odd.vert
"$compiler" -c -MD odd.vert
printf 'odd.vert.spv:\n\ttrue\ninclude odd.vert.spv.d\n' >Makefile
make -sq
touch -d tomorrow 'a b#$.h'
status=0
make -sq 2>/dev/null || status=$?
[ $status = 1 ]
