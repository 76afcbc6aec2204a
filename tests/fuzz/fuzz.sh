#!/bin/bash
# Fuzzes each reader until it has gone some seconds without a finding. Run it from the project's root.
#   fuzz.sh SHALE FUZZER FOLDER SECONDS [READER...]
# FOLDER keeps each reader's inputs from run to run, and receives the findings.
set -eu
shale=$1 fuzzer=$2 folder=$3 seconds=$4
shift 4
[ $# -gt 0 ] || set -- glsl spirv tgsi arb ir binary script capture
programs=(examples/*.shader_test tests/scripts/*.shader_test tests/scripts/*/*.shader_test
    tests/spirv/shaders/*)

# Compiles each program that the target can hold, stage by stage. Arguments: a folder, then flags.
seed_by_compiling() {
    local seeds=$1 program
    shift
    for program in "${programs[@]}"; do
        "$shale" compile "$program" -o "$seeds/${program##*/}" "$@" > /dev/null 2>&1 || true
    done
}

# The seeds are our own tests and examples, and what we make of them.
seed() {
    case $1 in
    glsl | script) cp "${programs[@]}" "$2" ;;
    spirv) seed_by_compiling "$2" --target spirv --target-env vulkan1.1 -c ;;
    tgsi | arb) seed_by_compiling "$2" --target "$1" ;;
    ir) awk -v seeds="$2" '/^shale-ir/ { close(out); out = seeds "/" ++n } /^===/ { out = "" }
                           out { print > out }' tests/passes/*/*.ir ;;
    binary)
        seed_by_compiling "$2" --target mali-450
        "$shale" compile tests/spirv/shaders/resources.frag --target spirv -g -o "$2/module"
        ;;
    capture)
        "$shale" run tests/scripts/*.shader_test --target mali-450 --capture "$2/all" > /dev/null || true
        split -l 1 "$2/all" "$2/record-" && rm "$2/all"
        ;;
    esac
}

status=0
for reader; do
    inputs=$folder/$reader
    mkdir -p "$inputs" "$folder/found"
    seed "$reader" "$inputs"
    if SHALE_READER=$reader "$fuzzer" "$inputs" -max_total_time="$seconds" -max_len=12000 -timeout=60 \
        -artifact_prefix="$folder/found/$reader-" 2> "$folder/$reader.log"; then
        echo "$reader: $(tail -n 1 "$folder/$reader.log")"
    else
        echo "$reader: a finding; see $folder/$reader.log"
        status=1
    fi
done
exit $status
