#!/bin/bash
# Compiles programs to SPIR-V, and has spirv-val judge each module.
#   validate.sh ENVIRONMENT [FLAG...] -- FILE...
environment=$1
flags=()
for shift_count in $(seq 2 $#); do
    [ "${!shift_count}" = -- ] && break
    flags+=("${!shift_count}")
done
shift "$shift_count"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
failed=0
for file; do
    if ! "$SHALE" compile "$file" --target spirv --target-env "$environment" "${flags[@]}" \
        -o "$work/module.spv" > "$work/log" 2>&1 ||
        ! spirv-val --target-env "${environment/opengl/opengl4.5}" \
            "$work/module.spv" > "$work/log" 2>&1; then
        echo "fail $file: $(grep -v warning "$work/log" | head -n 2 | tr '\n' ' ')"
        failed=$((failed + 1))
    fi
done
echo "$environment ${flags[*]}: $(($# - failed)) modules valid, $failed not"
[ $failed = 0 ] && [ $# -gt 0 ]
