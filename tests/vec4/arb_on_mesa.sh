#!/bin/bash
# arb_on_mesa.sh ONE_IN: Mesa runs piglit's classic tests with our ARB programs for their shaders.
# None may fail. A test is left out if ARB cannot express it, or if its commands need GLSL.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

swapped=()
while read -r path; do
    "$SHALE" compile --target arb -S "$PIGLIT_ROOT/$path" > "$work/programs" 2> /dev/null || continue
    test=$work/${path//\//.}
    if awk -f "$here/swap_in_arb.awk" "$work/programs" "$PIGLIT_ROOT/$path" > "$test"; then
        swapped+=("$test")
    else
        rm "$test"
    fi
done < <(awk -F '\t' -v n="$1" '$2 == "classic" && count++ % n == 0 { print $1 }' \
    "$SHALE_SHARED/piglit/run.tsv")

PIGLIT_PLATFORM=surfaceless_egl GALLIUM_DRIVER=softpipe \
    "$PIGLIT_ROOT/bin/shader_runner" "${swapped[@]}" -auto -fbo -report-subtests > "$work/log" 2>&1 ||
    true
grep '"subtest"' "$work/log" | sed '/"pass"/d'
passed=$(grep -c '"subtest".*"pass"' "$work/log" || true)
echo "$passed of ${#swapped[@]} pass;" \
    "$(grep -lE '^(TEX|TXP|TXB)' "${swapped[@]}" | wc -l) have lookups, and" \
    "$(grep -l '^ARL' "${swapped[@]}" | wc -l) an address"
[ "$passed" -gt 0 ] && [ "$passed" = ${#swapped[@]} ]
