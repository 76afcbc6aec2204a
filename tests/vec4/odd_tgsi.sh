#!/bin/bash
# Odd TGSI that parses: what means nothing gets an error, and never reaches a back end.
. tests/cli/common.sh

# tgsi STATUS PATTERN LINE...: a fragment shader with those lines.
tgsi() {
    printf '%s\n' FRAG 'DCL IN[0], GENERIC[0]' 'DCL OUT[0], COLOR' 'DCL ADDR[0]' 'DCL SAMP[0]' \
        "${@:3}" END >a.tgsi
    expect "$1" "$2" compile a.tgsi --target tgsi
}

tgsi 1 'no built-in that this stage' 'DCL OUT[1], PSIZE' 'MOV OUT[1], IN[0]'
tgsi 1 'TXP cannot take an array' 'TXP OUT[0], IN[0], SAMP[0], 2D_ARRAY'
tgsi 1 'RESQ takes a buffer or an image' 'DCL MEMORY[0]' 'RESQ OUT[0], MEMORY[0]'
tgsi 1 'ADDR cannot be indexed' 'MOV OUT[0], ADDR[ADDR[0].x]'
tgsi 1 'takes a SAMP, not IMM' 'IMM[0] INT32 {0, 0, 0, 0}' 'TEX OUT[0], IN[0], IMM[ADDR[0].x], 2D'

# An array of constants does not say which buffers an index reaches.
tgsi 0 '' 'DCL CONST[0][0..30000], ARRAY(1)' 'LOAD OUT[0], CONSTBUF[ADDR[0].x](1), IN[0]'

# A unit has one sampler for each target, however often they alternate.
tgsi 0 'SAMP\[1\]' 'DCL TEMP[0]' 'TEX TEMP[0], IN[0], SAMP[0], 2D' 'TEX TEMP[0], TEMP[0], SAMP[0], 3D' \
    'TEX OUT[0], TEMP[0], SAMP[0], 2D'
check test "$(grep -c 'DCL SAMP' out)" = 2
finish
