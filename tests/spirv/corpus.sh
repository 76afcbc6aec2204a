#!/bin/bash
# Every program of the corpus becomes valid SPIR-V, and in no more words than glslc needs.
baseline=$SHALE_SHARED/baselines/shaderc.tsv
if [ ! -f "$baseline" ]; then
    echo "skipped: SHALE_SHARED does not name the reference data"
    exit 77
fi
set -e
validate=$(dirname "$0")/validate.sh
mapfile -t programs < <(find "$SHALE_SHARED/corpus/shader-db" -name '*.shader_test' | sort)
mapfile -t modules < <(find "$SHALE_SHARED/corpus/vulkan" -name '*.spv' | sort)
"$validate" vulkan1.0 -- "${programs[@]}"
mapfile -t sample < <(printf '%s\n' "${programs[@]}" | sed -n '1~8p')
"$validate" vulkan1.0 -O0 -- "${sample[@]}"
"$validate" vulkan1.0 -c -- "${modules[@]}"

rows=$(grep '\.shader_test' "$baseline")
theirs=$(awk '{ words += $5 } END { print words }' <<< "$rows")
statistics=$(cd "$SHALE_SHARED/corpus/shader-db" &&
    cut -f 1 <<< "$rows" | xargs "$SHALE" stats --target spirv -c --json)
ours=$(grep -oP '"code_bytes": *\K[0-9]+' <<< "$statistics" | awk '{ bytes += $1 } END { print bytes / 4 }')
echo "$ours words, where glslc -O has $theirs"
[ "$ours" -gt 0 ] && [ "$ours" -le "$theirs" ]
