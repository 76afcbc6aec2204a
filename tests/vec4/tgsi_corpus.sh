#!/bin/bash
# Mesa's own TGSI. Every runnable case must pass when it is interpreted, and when it is written
# out again; every other shader must compile to text that reads back.
set -euo pipefail

archive=$SHALE_SHARED/corpus/tgsi/tgsi.tar.xz
if [ ! -f "$archive" ]; then
    echo "skipped: $archive is missing"
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xJf "$archive" -C "$work"
cd "$work/tgsi"

for options in "ir -O0" "ir -O" "tgsi -O"; do
    # shellcheck disable=SC2086
    "$SHALE" run --target $options run/*/*.shader_test | sed '/^pass/d'
done

find compile -name '*.tgsi' | while read -r shader; do
    "$SHALE" compile --target tgsi "$shader" -o "${shader%.tgsi}.again.tgsi"
done
find compile -name '*.again.tgsi' -print0 | xargs -0 "$SHALE" check
echo "$(find compile -name '*.again.tgsi' | wc -l) shaders compile, and read back"
