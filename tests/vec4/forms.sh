#!/bin/bash
# The declarations and operands of TGSI that Mesa's corpus lacks. Each file must compile to TGSI that
# reads back, and to SPIR-V.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for shader in "$(dirname "$0")"/forms/*.tgsi; do
    "$SHALE" compile -c --target tgsi "$shader" -o "$work/again.tgsi"
    "$SHALE" check "$work/again.tgsi"
    "$SHALE" compile -c --target spirv --target-env vulkan1.1 "$shader" -o "$work/module.spv"
done
