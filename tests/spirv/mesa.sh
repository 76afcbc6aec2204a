#!/bin/bash
# Runs piglit tests on Mesa's llvmpipe, with their shaders swapped for our SPIR-V.
#   mesa.sh SWAP_SHADERS [STEP [PATTERN]]      takes one in STEP of the tests whose paths match
swap=$1 step=${2:-1} pattern=${3:-.}
list=$SHALE_SHARED/piglit/run.tsv
runner=$(dpkg -L piglit 2>/dev/null | grep '/bin/shader_runner$')
if [ ! -f "$list" ] || [ -z "$runner" ]; then
    echo "skipped: this needs piglit, and SHALE_SHARED to name the reference data"
    exit 77
fi
known=$(dirname "$0")/mesa-failures.tsv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PIGLIT_PLATFORM=surfaceless_egl GALLIUM_DRIVER=llvmpipe LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true
# At a width of 256, its default, llvmpipe 22.3 gets RoundEven of doubles wrong on some processors.
export LP_NATIVE_VECTOR_WIDTH=128

# Prints why the test fails. The status is 0 for a pass, and 77 if it cannot be swapped.
run_test() {
    "$swap" "${runner%/bin/*}/$1" "$work/module.spv" > "$work/template" || {
        local status=$?
        cat "$work/template"
        return $status
    }
    spirv-val --target-env opengl4.5 "$work/module.spv" 2>&1 || return 1
    spirv-dis --raw-id --no-header "$work/module.spv" > "$work/assembly"
    sed -e "/^@module/{r $work/assembly" -e 'd}' "$work/template" > "$work/swapped.shader_test"
    timeout 60 "$runner" "$work/swapped.shader_test" -auto -fbo > "$work/log" 2>&1
    grep -q '"result": "pass"' "$work/log" || { cat "$work/log"; return 1; }
}

passed=0 failed=0 expected=0 unswappable=0
while read -r path; do
    reason=$(run_test "$path")
    status=$?
    if grep -qF "$path	" "$known"; then
        if [ $status = 0 ]; then
            echo "passes, but is listed: $path"
            failed=$((failed + 1))
        else
            expected=$((expected + 1))
        fi
    elif [ $status = 0 ]; then
        passed=$((passed + 1))
    elif [ $status = 77 ]; then
        unswappable=$((unswappable + 1))
    else
        echo "fail $path: $(head -n 3 <<< "$reason" | tr '\n' ' ')"
        failed=$((failed + 1))
    fi
done < <(grep -P '\t(classic|modern)$' "$list" | cut -f 1 | grep -E "$pattern" | sed -n "1~${step}p")

echo "$passed passed, $failed failed, $expected known failures, $unswappable cannot be swapped"
[ $failed = 0 ] && [ $passed -gt 0 ]
