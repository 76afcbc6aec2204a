#!/bin/bash
# piglit's tests of the ARB parser. Those marked FAIL must be rejected, and so must those that need
# NVIDIA's options, as Mesa rejects them.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

count=0
wrong=0
for kind in vp fp; do
    for test in "$PIGLIT_ROOT/tests/asmparsertest/shaders/ARB${kind}1.0"/*.txt; do
        expected=0
        status=0
        if grep -q '# FAIL\|# REQUIRE GL_NV' "$test"; then expected=1; fi
        cp "$test" "$work/program.$kind"
        "$SHALE" check "$work/program.$kind" > "$work/log" 2>&1 || status=$?
        count=$((count + 1))
        if [ $status != $expected ]; then
            echo "$test: exit status $status, not $expected: $(head -1 "$work/log")"
            wrong=$((wrong + 1))
        fi
    done
done
echo "$count programs, $wrong wrong"
[ $wrong = 0 ]
