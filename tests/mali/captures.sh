#!/bin/bash
# captures.sh ONE_IN: the suite `silicon` passes in `shale run`, and so does the replay of what it
# captures. A test that does not both draw and probe has no record.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mapfile -t tests < <(cut -f 1 "$SHALE_SHARED/piglit/run.tsv" |
    grep -xFf "$SHALE_SHARED/mali/silicon-pass.txt" | awk -v n="$1" '!/^#/ && count++ % n == 0')

# passes ARGUMENT...: shale succeeds. Prints all but the passes, and keeps those in a file.
passes() {
    "$SHALE" "$@" | tee "$work/verdicts" | grep -v '^pass '
}

cd "$PIGLIT_ROOT"
passes run --target mali-450 --capture "$work/draws.jsonl" "${tests[@]}"
passes replay "$work/draws.jsonl"
records=$(grep -c '^pass ' "$work/verdicts")
[ $((10 * records)) -ge $((9 * ${#tests[@]})) ]
