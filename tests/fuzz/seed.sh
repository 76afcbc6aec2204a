#!/bin/bash
# Fills a folder with inputs for one reader: our own tests and examples, and what we make of them.
# FOLDER.words gets a dictionary, from the reader's own source. Run it from the project's root.
#   seed.sh SHALE READER FOLDER
set -eu
shale=$1 reader=$2 seeds=$3
mkdir -p "$seeds"
count=0
scripts=(examples/*.shader_test tests/scripts/*.shader_test tests/scripts/*/*.shader_test)
programs=("${scripts[@]}" tests/spirv/shaders/* tests/glslc/shaders/*.* tests/preview/*.frag)

# Compiles each program that the target can hold, with these flags.
compile_all() {
    local program
    for program in "${programs[@]}"; do
        "$shale" compile "$program" -o "$seeds/$((++count))" "$@" >/dev/null 2>&1 || true
    done
}

# cut_out FIRST AFTER FILE...: each part starts with a line like FIRST, and ends before one like AFTER.
cut_out() {
    awk -v seeds="$seeds" -v first="$1" -v after="$2" \
        '$0 ~ after { out = "" } $0 ~ first { close(out); out = seeds "/part-" ++n } out { print > out }' "${@:3}"
}

# What some sources hold.
strings() { grep -ohE '"[][A-Za-z_0-9 .!=]{2,}"' "$@" | tr -d '"' | sed "p; s/ /\\n/g"; }
names() { grep -ohE '[A-Za-z_][A-Za-z_0-9]{1,40}' "$@"; }

words() {
    printf '%s\n' 0 1 4 32 255 65535 2147483647 4294967295 -1 1e38
    case $reader in
    glsl) names src/front/glsl/*.def && strings src/front/glsl/{directive,parse/layout}.c ;;
    tgsi | arb) names src/ir/vec4/{opcodes.def,words.h} && strings src/front/vec4/"$reader"_*.c ;;
    ir) names src/ir/{opcodes.def,qualifiers.h} && strings src/ir/text/*.c ;;
    script) strings src/run/*.c src/run/script/*.c ;;
    capture) strings src/run/mali/record.c ;;
    esac
}

case $reader in
glsl)
    cp "${programs[@]}" "$seeds"
    cut_out '^#version' '^--- ' tests/glsl/*.cases
    ;;
script) cp "${scripts[@]}" "$seeds" ;;
spirv)
    compile_all --target spirv --target-env vulkan1.1 -c
    compile_all --target spirv --target-env vulkan1.1 -c -O0 -g
    ;;
tgsi | arb) compile_all --target "$reader" ;;
ir)
    compile_all --target ir -c -O0
    cut_out '^shale-ir' '^===' tests/passes/*/*.ir
    ;;
binary)
    compile_all --target mali-450
    "$shale" compile tests/spirv/shaders/resources.frag --target spirv -g -o "$seeds/module"
    ;;
capture)
    "$shale" run "${scripts[@]}" --target mali-450 --capture "$seeds/all" >/dev/null || true
    split -l 1 "$seeds/all" "$seeds/record-" && rm "$seeds/all"
    ;;
esac
words | awk 'NF && length < 60 { print "\"" $0 "\"" }' | sort -u >"$seeds.words"
