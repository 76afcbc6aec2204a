#!/bin/bash
# Runs a command with $PIGLIT_ROOT set, if piglit and the lists of its tests are there.
set -euo pipefail

if [ -z "${PIGLIT_ROOT:-}" ]; then
    PIGLIT_ROOT=$(dpkg -L piglit 2>/dev/null | sed -n 's,/generated_tests$,,p') || true
fi
if [ -z "$PIGLIT_ROOT" ] || [ ! -f "${SHALE_SHARED:-}/piglit/run.tsv" ]; then
    echo "skipped: needs piglit, and piglit/run.tsv in \$SHALE_SHARED"
    exit 77
fi
PIGLIT_ROOT=$PIGLIT_ROOT exec "$@"
