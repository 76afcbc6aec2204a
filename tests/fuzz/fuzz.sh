#!/bin/bash
# Fuzzes each reader until it has used some seconds of CPU time without a finding. Run it from the
# project's root.
#   fuzz.sh SHALE FUZZER FOLDER SECONDS [READER...]
# FOLDER keeps each reader's inputs from run to run, and receives the findings.
set -eu
shale=$1 fuzzer=$2 folder=$3 seconds=$4
shift 4
[ $# -gt 0 ] || set -- glsl spirv tgsi arb ir binary script capture

status=0
for reader; do
    inputs=$folder/$reader
    [ -d "$inputs" ] || tests/fuzz/seed.sh "$shale" "$reader" "$inputs"
    mkdir -p "$folder/found"

    # The limit on CPU time ends a run that has found nothing, with a signal of its own.
    ending=$(
        ulimit -c 0 && ulimit -S -t "$seconds"
        SHALE_READER=$reader "$fuzzer" "$inputs" -dict="$inputs.words" -max_len=6000 -timeout=0 \
            -report_slow_units=86400 -artifact_prefix="$folder/found/$reader-" 2>"$folder/$reader.log" || kill -l $?
    ) 2>/dev/null
    if [ "$ending" = XCPU ]; then
        echo "$reader: no finding in $seconds s; $(grep '^#' "$folder/$reader.log" | tail -n 1)"
    else
        echo "$reader: a finding; see $folder/$reader.log"
        status=1
    fi
done
exit $status
