#!/bin/bash
# with_data.sh FILE.xz COMMAND...: runs the command with that file of reference data as its input.
set -euo pipefail

data=$SHALE_SHARED/$1
shift
if [ ! -f "$data" ]; then
    echo "skipped: $data is missing"
    exit 77
fi
xz -dc "$data" | "$@"
