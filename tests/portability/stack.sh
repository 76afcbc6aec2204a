#!/bin/bash
# Input that nests just as deeply as the limit allows, or is very long, compiles for every target on
# a stack of 256 KiB.
#   stack.sh DIGEST
set -eu
command -v spirv-as >/dev/null || { echo 'skipped: spirv-as is missing' && exit 77; }
digest=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
depth=250 length=3000

repeat() { yes -- "$1" | head -n "${2:-$depth}" | tr -d '\n'; }

# levels TEXT [COUNT]: in each line, <N> stands for its number and <M> for the one before.
levels() { seq "${2:-$depth}" | awk -v line="$1" '{ s = line; gsub(/<N>/, $1, s); gsub(/<M>/, $1 - 1, s); print s }'; }

# The same, from the last to the first.
outwards() { levels "${1//\\n/|}" "${@:2}" | tac | tr '|' '\n'; }

# shader NAME GLOBALS STATEMENTS
shader() {
    printf '#version 430\nin float x;\nout float y;\nuniform int n;\n%s\nvoid main() { y = 0.0; %s }\n' \
        "$2" "$3" > "$1.frag"
}

shader parentheses '' "y = $(repeat '(')x$(repeat ')');"
shader sums '' "y = $(repeat 'x + (' $((depth / 2)))x$(repeat ')' $((depth / 2)));"
shader built_ins '' "y = $(repeat 'sin(')x$(repeat ')');"
shader constructors '' "y = $(repeat 'float(')x$(repeat ')');"
shader indices 'uniform int a[2];' "y = float($(repeat 'a[')n$(repeat ']'));"
shader lanes 'uniform ivec2 v;' "y = float($(repeat 'v[')n$(repeat ']'));"
shader columns 'uniform mat2 m;' "y = $(repeat 'm[int(' $((depth / 2)))x$(repeat ')][n]' $((depth / 2)));"
shader members 'struct S { int i; }; uniform S s[2];' "y = float($(repeat 's[')n$(repeat '].i'));"
shader choices '' "y = $(repeat 'x > y ? sin(y) : ')x;"
shader assignments '' "$(repeat 'y += ')x;"
shader blocks '' "$(repeat '{')y = x;$(repeat '}')"
shader branches '' "$(repeat 'if (x > y++) ')y = x;"
shader loops '' "$(repeat 'while (x > y++) ')y *= x;"
shader structures "struct S0 { float a; }; $(levels 'struct S<N> { S<M> a; };') uniform S$depth u;" \
    "S$depth copy = u; y = copy == u ? copy$(repeat .a $((depth - 4))).a.a.a.a.a : x;"
shader dimensions "uniform float u$(repeat '[1]');" "float copy$(repeat '[1]') = u; y = copy$(repeat '[n]');"
shader initialisers "const float c$(repeat '[1]') = $(repeat '{')1.0$(repeat '}');" "y = c$(repeat '[0]');"
shader calls "void f0() { y++; } $(levels 'void f<N>() { if (x > y) return; f<M>(); }')" "f$depth();"
shader nested_calls "void f0() { y++; } $(levels "void f<N>() { $(repeat 'if (x > y++) ') f<M>(); }" 16)" 'f16();'
shader macros "#define A0 x
$(levels '#define A<N> A<M>')
#define F(a) a" "y = A$depth + $(repeat 'F(')x$(repeat ')');"
shader conditions "#if $(repeat '(')1$(repeat ')')
#endif" ''
shader long_sum '' "y = x$(repeat ' * x + x' $length);"
shader long_indices 'uniform int a[2];' "int i = n; $(repeat 'i = a[i]; y += float(i);' $length)"
shader long_branches '' "$(repeat 'if (x > y) return; y += x;' $length)"
shader long_loop '' "while (x > y) { $(repeat 'if (x == y) continue; y += x;' $length) }"
shader long_switch '' "switch (n) { $(seq -f 'case %g: y += x;' $length) }"

# tgsi NAME MAIN [SUBROUTINES]
tgsi() { printf 'FRAG\nDCL IN[0], GENERIC[0]\nDCL OUT[0], COLOR\n%s\nEND\n%s\n' "$2" "${3-}" > "$1.tgsi"; }

step='ADD OUT[0], OUT[0], IN[0]'
tgsi branches "$(levels "$step\nIF OUT[0].xxxx" && levels ENDIF)"
tgsi loops "$(levels BGNLOOP && levels "$step\nIF OUT[0].xxxx\nBRK\nENDIF\nENDLOOP")"
tgsi switches "$(levels "$step\nSWITCH OUT[0].xxxx\nCASE IN[0].yyyy" && levels 'BRK\nENDSWITCH')"
tgsi calls "CAL :$((2 + 5 * depth))" "$(printf '%s\n' BGNSUB "$step" NOP NOP ENDSUB &&
    seq -f $'BGNSUB\nIF OUT[0].xxxx\nCAL :%g\nENDIF\nENDSUB' 2 5 $((5 * depth)))"

# ir NAME DECLARATIONS INSTRUCTIONS
ir() {
    printf 'shale-ir 1\nstage fragment\ninput @x: float location=0\noutput @y: float location=0\n%s\n%s\n%s\nend\n' \
        "$2" $'function main()\n%x0 = load @x' "$3" > "$1.ir"
}

step='%y<N> = load @y\n%x<N> = fadd %x<M>, %y<N>\nstore @y, %x<N>\n%c<N> = flt %x<N>, 0.0'
ir branches '' "$(levels "$step\nif %c<N>" && levels end_if)"
ir loops '' "$(levels "loop\n$step\nif %c<N>\nbreak\nend_if" && levels end_loop)"
ir calls $'function f0()\nstore @y, 1.0\nend\n'"$(levels 'function f<N>()\ncall f<M>()\nend')" "call f$depth()"
ir structures $'struct $S0\na: float\nend\n'"$(levels 'struct $S<N>\na: $S<M>\nend')"$'\n'"uniform @u: \$S$depth
global @g: \$S$depth" "copy @g, @u
%r0 = deref @g, 0
$(levels '%r<N> = deref %r<M>, 0')
%v = load %r$depth
store @y, %v"

# module NAME DECLARATIONS BODY [FUNCTIONS]
module() {
    spirv-as --target-env spv1.0 -o "$1.spv" - <<END
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %x %y
OpExecutionMode %main OriginUpperLeft
OpDecorate %x Location 0
OpDecorate %y Location 0
%void = OpTypeVoid
%function = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%one = OpConstant %int 1
%input = OpTypePointer Input %float
%output = OpTypePointer Output %float
%x = OpVariable %input Input
%y = OpVariable %output Output
$2
%main = OpFunction %void None %function
%entry = OpLabel
%x0 = OpLoad %float %x
$3
OpReturn
OpFunctionEnd
${4-}
END
}

# A module may nest half as deep again as the limit.
deepest=383
step='%x<N> = OpFMul %float %x<M> %x0\nOpStore %y %x<N>\n%c<N> = OpFOrdLessThan %bool %x<N> %x0'
merge='OpBranch %m<N>\n%m<N> = OpLabel'
module branches '' "$(levels "$step\nOpSelectionMerge %m<N> None\nOpBranchConditional %c<N> %t<N> %m<N>\n%t<N> = OpLabel" $deepest
    outwards "$merge" $deepest)"
module loops '' "$(levels "OpBranch %h<N>\n%h<N> = OpLabel\n$step\nOpLoopMerge %m<N> %k<N> None\nOpBranchConditional %c<N> %t<N> %m<N>\n%t<N> = OpLabel" $deepest
    outwards 'OpBranch %k<N>\n%k<N> = OpLabel\nOpBranch %h<N>\n%m<N> = OpLabel' $deepest)"
module switches '' "$(levels "$step\n%i<N> = OpConvertFToS %int %x<N>\nOpSelectionMerge %m<N> None\nOpSwitch %i<N> %m<N> 1 %t<N>\n%t<N> = OpLabel" $deepest
    outwards "$merge" $deepest)"
module returns '' "$(levels "$step\nOpBranchConditional %c<N> %r<N> %t<N>\n%r<N> = OpLabel\nOpReturn\n%t<N> = OpLabel" $deepest)"
head='OpFunction %void None %function'
module calls '' "%r = OpFunctionCall %void %f$depth" "$(levels "%f0 = $head\n%l0 = OpLabel\nOpReturn\nOpFunctionEnd" 1
    levels "%f<N> = $head\n%l<N> = OpLabel\n%r<N> = OpFunctionCall %void %f<M>\nOpReturn\nOpFunctionEnd")"
module types "%s0 = OpTypeStruct %float
$(levels '%a<N> = OpTypeArray %s<M> %one\n%s<N> = OpTypeStruct %a<N>' 127)
%null = OpConstantNull %s127
%private = OpTypePointer Private %s127
%v = OpVariable %private Private %null" "%whole = OpLoad %s127 %v
%changed = OpCompositeInsert %s127 %x0 %whole $(repeat '0 ' 255)
OpStore %v %changed"

status=0
for file in *.frag *.tgsi *.ir *.spv; do
    if ! "$digest" 1 "$file" > results || ! grep -q ' ok spirv ' results; then
        echo "fail $file"
        status=1
    fi
done
exit $status
