#!/bin/bash
# Our TGSI must be at most 0.90 of the length of Mesa 22.3's, over the programs with no loop there.
set -euo pipefail

table=$SHALE_SHARED/baselines/tgsi.tsv
if [ ! -f "$table" ]; then
    echo "skipped: $table is missing"
    exit 77
fi
cd "$SHALE_SHARED/corpus/shader-db"

programs=()
theirs=0
while read -r path length; do
    if [ -f "$path" ]; then
        programs+=("$path")
        theirs=$((theirs + length))
    fi
done < <(awk -F '\t' '/^#/ || $1 == "path" { next }
    { lengths[$1] += $3; loops[$1] += $5 }
    END { for (path in lengths) if (!loops[path]) print path, lengths[path] }' "$table")

ours=$("$SHALE" stats --json --target tgsi "${programs[@]}" 2>/dev/null |
    grep -o '"unrolled_instructions": *[0-9]*' | awk -F : '{ sum += $2 } END { print sum }')
echo "${#programs[@]} programs: $ours instructions, against Mesa's $theirs"
[ $((100 * ours)) -le $((90 * theirs)) ]
