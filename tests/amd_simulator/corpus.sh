#!/bin/bash
# corpus.sh DECODER CHIP WAVE_SIZE ONE_IN: compiles the corpus's pipelines, and one in so many of
# its OpenGL programs, and holds each instruction against LLVM's disassembler.
set -euo pipefail

decoder=$1 chip=$2 wave_size=$3 one_in=$4
corpus=$SHALE_SHARED/corpus
if [ ! -d "$corpus" ]; then
    echo "skipped: $corpus is missing"
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

flags=(--target "amd:$chip" --bare-code)
[ "$wave_size" = 64 ] || flags+=(--wave32)
"$SHALE" compile "$corpus/vulkan/pipelines.jsonl" "${flags[@]}" -o "$work/pipeline.bin" \
    --reflect "$work/pipeline.json"
number=0
while read -r program; do
    stem=$work/$((number++))
    "$SHALE" compile "$program" "${flags[@]}" -o "$stem.bin" --reflect "$stem.json" 2>"$work/log" ||
        { cat "$work/log"; exit 1; }
done < <(find "$corpus/shader-db" -name '*.shader_test' | LC_ALL=C sort | awk "NR % $one_in == 0")

# The constants that follow the instructions are not to be decoded.
for code in "$work"/*.bin; do
    truncate --size "-$(grep -oP '"table_bytes": \K\d+' "${code%.bin}.json")" "$code"
done
"$decoder" "$chip" "$wave_size" "$work"/*.bin
