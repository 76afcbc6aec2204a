#!/bin/bash
# captures.sh ONE_IN: what `shale run` captures of the tests that pass on silicon must replay to the
# same verdicts. A test that does not both draw and probe has no record.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mapfile -t tests < <(awk -v n="$1" '!/^#/ && count++ % n == 0' "$SHALE_SHARED/mali/silicon-pass.txt")

verdicts() {
    awk '$1 ~ /^(pass|fail)$/ { sub(/:$/, "", $2); print $1, $2 }' | sort
}

cd "$PIGLIT_ROOT"
{ "$SHALE" run --target mali-450 --capture "$work/draws.jsonl" "${tests[@]}" || true; } |
    verdicts > "$work/ran"
{ "$SHALE" replay "$work/draws.jsonl" || true; } | verdicts > "$work/replayed"

comm -13 "$work/ran" "$work/replayed" | sed 's/^/only when replayed: /' | tee "$work/different"
records=$(wc -l < "$work/replayed")
echo "${#tests[@]} tests, $records records"
[ ! -s "$work/different" ] && [ $((10 * records)) -ge $((9 * ${#tests[@]})) ]
