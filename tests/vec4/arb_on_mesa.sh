#!/bin/bash
# arb_on_mesa.sh ONE_IN: Mesa runs piglit's classic tests with our ARB programs for their shaders.
# None may fail. A test is left out if ARB cannot express it, or if its commands need GLSL.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

swapped=()
loops=0
while read -r path; do
    "$SHALE" compile --target arb -S "$PIGLIT_ROOT/$path" > "$work/programs" 2> /dev/null || continue
    test=$work/${path//\//.}
    if awk -f "$here/swap_in_arb.awk" "$work/programs" "$PIGLIT_ROOT/$path" > "$test"; then
        swapped+=("$test")
        if grep -qE '^\s*(for|while) *\(' "$PIGLIT_ROOT/$path"; then loops=$((loops + 1)); fi
    else
        rm "$test"
    fi
done < <(awk -F '\t' -v n="$1" '$2 == "classic" && count++ % n == 0 { print $1 }' \
    "$SHALE_SHARED/piglit/run.tsv")

export PIGLIT_PLATFORM=surfaceless_egl GALLIUM_DRIVER=llvmpipe GALLIVM_PERF=nopt LP_NUM_THREADS=0
run() {
    "$PIGLIT_ROOT/bin/shader_runner" "$@" -auto -fbo 2>&1
}

# Many tests to a process is much quicker, but state and memory leak from one to the next. So what
# does not pass there is judged alone.
for ((first = 0; first < ${#swapped[@]}; first += 100)); do
    run "${swapped[@]:first:100}" -report-subtests | grep '"subtest".*"pass"' || true
done > "$work/passed"
failed=0
for test in "${swapped[@]}"; do
    name=${test##*/}
    if ! grep -qF "\"${name%.shader_test}\"" "$work/passed" && ! run "$test" > "$work/log"; then
        echo "$name: $(head -3 "$work/log")"
        failed=$((failed + 1))
    fi
done

echo "${#swapped[@]} tests, $failed failed; $loops had loops," \
    "$(grep -lE '^(TEX|TXP|TXB)' "${swapped[@]}" | wc -l) have lookups, and" \
    "$(grep -l '^ARL' "${swapped[@]}" | wc -l) an address"
[ $failed = 0 ]
