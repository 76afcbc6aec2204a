#!/bin/bash
# virgl.sh VIRGL_ACCEPTS ONE_IN: virglrenderer must accept our TGSI for the programs of shader-db.
set -euo pipefail

corpus=$SHALE_SHARED/corpus/shader-db
if [ ! -d "$corpus" ]; then
    echo "skipped: $corpus is missing"
    exit 77
fi
mapfile -t programs < <(find "$corpus/" -name '*.shader_test' | LC_ALL=C sort | awk -v n="$2" 'NR % n == 0')

# Mesa does not free all that it allocates.
export ASAN_OPTIONS=detect_leaks=0 GALLIUM_DRIVER=llvmpipe MESA_SHADER_CACHE_DISABLE=true
"$1" "${programs[@]}"
