#!/bin/bash
# with_piglit.sh by_feature.sh KNOWN_LIST: the share of the classic and modern rows that pass, for
# each stage and each feature. It runs nothing: `make conformance` holds the list to the verdicts.
set -euo pipefail

known=$(realpath "$1")
rows=$(awk -F'\t' '$2 == "classic" || $2 == "modern" { print $1 }' "$SHALE_SHARED/piglit/run.tsv")
cd "$PIGLIT_ROOT"

# A row has a feature if its script matches the pattern.
while read -r name pattern; do
    chosen=$(xargs grep -lE "$pattern" <<<"$rows" || true)
    total=$(grep -c . <<<"$chosen")
    failed=$(grep -cxFf <(cut -d' ' -f1 "$known") <<<"$chosen" || true)
    share=$(((total - failed) * 10000 / total))
    printf '%-16s %5d of %5d  %3d.%02d%%\n' "$name" $((total - failed)) "$total" \
        $((share / 100)) $((share % 100))
done <<'END'
vertex           ^\[vertex shader\]
control          ^\[tessellation control shader\]
evaluation       ^\[tessellation evaluation shader\]
geometry         ^\[geometry shader\]
fragment         ^\[fragment shader\]
compute          ^\[compute shader\]
samplers         sampler(1D|2D|3D|Cube|Buffer)
images           image(1D|2D|3D|Cube|Buffer)
storage-buffers  ^[^/#]*\bbuffer +[A-Za-z_0-9]+ *(\{|$)
atomics          [aA]tomic(Add|Min|Max|And|Or|Xor|Exchange|CompSwap|Counter)
shared-memory    ^ *shared +[a-z]
barriers         [bB]arrier[A-Za-z]*\(
discard          \bdiscard *;
derivatives      \b(dFd[xy]|fwidth)
END
