#!/bin/bash
# corpora.sh ONE_IN: one in so many of the reference programs must compile, and TGSI's cases pass.
# The pipelines for the chips that have a simulator are left to amd_pipelines.
set -euo pipefail

one_in=$1
corpus=$SHALE_SHARED/corpus
if [ ! -d "$corpus" ]; then
    echo "skipped: $corpus is missing"
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xJf "$corpus/tgsi/tgsi.tar.xz" -C "$work"

sample() {
    awk -v n="$one_in" '(NR - 1) % n == 0'
}

# with_files FOLDER PATTERN ARGUMENTS...: prints what failed, and the totals.
with_files() {
    local files
    mapfile -t files < <(find "$1/" -name "$2" | LC_ALL=C sort | sample)
    echo "${1##*/}: $3"
    "$SHALE" "${@:3}" "${files[@]}" | grep -E '^(fail|skip)|(compiled|passed), ' | tee "$work/summary"
    ! grep -q '^skip' "$work/summary"
}

sample <"$corpus/vulkan/pipelines.jsonl" | sed "s|\"file\": *\"|&$(realpath "$corpus")/vulkan/|g" >"$work/vulkan.jsonl"
echo "vulkan: stats"
"$SHALE" stats --target amd:tahiti --target amd:gfx900 "$work/vulkan.jsonl" | tail -n 1
with_files "$corpus/shader-db" '*.shader_test' stats --target amd:polaris10
with_files "$work/tgsi/compile" '*.tgsi' stats --target amd:polaris10
with_files "$work/tgsi/run" '*.shader_test' run --target amd:polaris10
