#!/bin/bash
# kernels.sh RUNNER CHIP WAVE_SIZE: builds the kernels with clang for the host and for a chip, and
# has the runner compare their results.
set -euo pipefail

runner=$1 chip=$2 wave_size=$3
if ! command -v clang-19 >/dev/null; then
    echo "skipped: needs clang-19"
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

generation=8
[[ $chip != gfx10* ]] || generation=10
common=(-cl-std=CL2.0 -cl-no-stdinc -ffp-contract=off -Wall -Werror "-DWAVE=$wave_size"
    "-DGENERATION=$generation")
device=(--target=amdgcn-amd-amdhsa "-mcpu=$chip" -nogpulib -Wno-unused-variable -O2 -cl-fp32-correctly-rounded-divide-sqrt
    -mllvm -amdgpu-atomic-optimizer-strategy=DPP)
[ "$wave_size" = 32 ] || device+=(-mwavefrontsize64)

sources=("$(dirname "$0")"/kernels/*.cl)
for source in "${sources[@]}"; do
    name=$(basename "$source" .cl)
    denormals=ieee
    [ "$name" != flushing ] || denormals=preserve-sign
    clang-19 "${common[@]}" "${device[@]}" -Xclang "-fdenormal-fp-math-f32=$denormals" \
        -c "$source" -o "$work/$name.o"
done
clang-19 "${common[@]}" -Wno-unused -Wno-psabi -O0 -fPIC -shared "${sources[@]}" -lm -o "$work/host.so"
"$runner" "$chip" "$work/host.so" "$work"/*.o
