#!/bin/bash
# TGSI and ARB assembly past a limit are refused, with a message that names the limit.
. tests/limits/common.sh

# tgsi NAME MAIN [SUBROUTINES]
tgsi() { printf 'FRAG\nDCL OUT[0], COLOR\nDCL TEMP[0]\n%s\nEND\n%s\n' "$2" "${3-}" >"$1.tgsi"; }

# subroutines COUNT CALLS: each calls the next so many times. The main program has two instructions.
subroutines() {
    seq "$1" | awk -v count="$1" -v calls="$2" '{
        print "BGNSUB"
        for (i = 0; i < calls; i++) print $1 < count ? "CAL :" 2 + $1 * (calls + 2) : "NOP"
        print "ENDSUB" }'
}

tgsi ifs "$(lines 'IF TEMP[0].xxxx' 200000)"
past nesting ifs.tgsi
tgsi loops "$(lines BGNLOOP 200000)"
past nesting loops.tgsi
tgsi chain 'CAL :2' "$(subroutines 20000 1)"
past nesting chain.tgsi
tgsi upward 'CAL :6002' "$(printf 'BGNSUB\nNOP\nENDSUB\n' && seq -f $'BGNSUB\nCAL :%g\nENDSUB' 2 3 5999)"
past nesting upward.tgsi
tgsi calls 'CAL :2' "$(subroutines 40 2)"
past instructions calls.tgsi

# Each of these reads is a choice among all the registers.
tgsi indirect "DCL ADDR[0]
DCL IN[0..30000], GENERIC[0]
$(lines 'MOV OUT[0], IN[ADDR[0].x]' 1000)"
past instructions indirect.tgsi

tgsi array 'DCL TEMP[1..2000000000]'
expect 1 'at most 32767' check array.tgsi
tgsi repeated "$(lines 'DCL IN[0..32767], GENERIC[0]' 200000)"
expect 1 'declarations name more than' check repeated.tgsi

tgsi deep "$(lines 'IF TEMP[0].xxxx' 300 && lines ENDIF 300)"
adjustable nesting 1000 deep.tgsi

# ARB programs have no nesting, macros or calls.
printf '!!ARBvp1.0\nPARAM a[2000000000] = { 1 };\nEND\n' >array.vp
expect 1 'error: .*(limit|at most)' check array.vp
printf '!!ARBvp1.0\n%s\nEND\n' "$(lines 'TEMP t<N>;' 200000)" >temporaries.vp
expect 1 'error: .*limit' check temporaries.vp
printf '!!ARBvp1.0\n%s\nEND\n' "$(lines 'PARAM p<N>[] = { program.env[0..95] };' 20000)" >arrays.vp
expect 1 'error: .*limit' check arrays.vp
printf '!!ARBfp1.0\nTEMP t;\n%s\nEND\n' "$(lines 'LIT t, t;' 200000)" >long.fp
past instructions long.fp

repeat ' ' 17000000 | tee large.tgsi >large.fp
past source large.tgsi
past source large.fp
finish
