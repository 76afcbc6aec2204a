#!/bin/bash
# SPIR-V past a limit is refused, with a message that names the limit.
. tests/limits/common.sh
command -v spirv-as >/dev/null || { echo 'skipped: spirv-as is missing' && exit 77; }

# module NAME DECLARATIONS BODY [FUNCTIONS]
module() {
    spirv-as --target-env spv1.0 -o "$1.spv" - <<END
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main"
OpExecutionMode %main OriginUpperLeft
%void = OpTypeVoid
%function = OpTypeFunction %void
%bool = OpTypeBool
%true = OpConstantTrue %bool
%int = OpTypeInt 32 1
%one = OpConstant %int 1
$2
%main = OpFunction %void None %function
%entry = OpLabel
$3
OpReturn
OpFunctionEnd
${4-}
END
}

# module_past LIMIT NAME DECLARATIONS BODY [FUNCTIONS]
module_past() {
    module "${@:2}"
    past "$1" "$2.spv"
}

# branches COUNT: each is inside the one before.
branches() {
    lines 'OpSelectionMerge %m<N> None\nOpBranchConditional %true %t<N> %m<N>\n%t<N> = OpLabel' "$1"
    seq "$1" -1 1 | sed 's/.*/OpBranch %m&\n%m& = OpLabel/'
}

# functions COUNT CALLS: %f0 does nothing, and each other makes those calls.
functions() {
    local head='OpFunction %void None %function' tail='OpReturn\nOpFunctionEnd'
    lines "%f0 = $head\n%l0 = OpLabel\n$tail" 1
    lines "%f<N> = $head\n%l<N> = OpLabel\n$2\n$tail" "$1"
}

# variable TYPE
variable() { printf '%%pointer = OpTypePointer Private %s\n%%v = OpVariable %%pointer Private' "$1"; }

module_past nesting branches '' "$(branches 20000)"
module_past nesting arrays $'%a0 = OpTypeFloat 32\n'"$(lines '%a<N> = OpTypeArray %a<M> %one' 20000)" ''
call='%a<N> = OpFunctionCall %void %f<M>'
module_past nesting chain '' '%r = OpFunctionCall %void %f5000' "$(functions 5000 "$call")"
module_past instructions calls '' '%r = OpFunctionCall %void %f40' \
    "$(functions 40 "$call\n${call/a/b}")"

module_past type-size array $'%n = OpConstant %int 2000000000\n%a = OpTypeArray %int %n' ''
doubling=$(lines '%s<N> = OpTypeStruct %s<M> %s<M>' 40)
module_past type-size doubling $'%s0 = OpTypeStruct %int\n'"$doubling" ''
module_past type-size hollow $'%s0 = OpTypeStruct\n'"$doubling"$'\n'"$(variable %s40)" \
    $'%x = OpLoad %s40 %v\nOpStore %v %x'

large=$'%n = OpConstant %int 1000000\n%a = OpTypeArray %int %n\n'
module_past instructions load "$large$(variable %a)" '%x = OpLoad %a %v'
module_past instructions nulls "$large$(lines '%z<N> = OpConstantNull %a' 1000)" ''

module_past instructions insertions "$large%z0 = OpConstantNull %a" \
    "$(lines '%z<N> = OpCompositeInsert %a %one %z<M> 0' 1000)"
sparse=$'%e = OpTypeStruct\n'"%s = OpTypeStruct %int $(repeat '%e ' 60000)"
module_past instructions members "$sparse"$'\n'"$(lines '%z<N> = OpConstantNull %s' 100000)" ''

module deep '' "$(branches 1000)"
adjustable nesting 2000 deep.spv
module ids '' "$(lines '%x<N> = OpIAdd %int %one %one' 1000)"
adjustable spirv-ids 2000 ids.spv
printf '\xff\xff\xff\x7f' | dd of=ids.spv bs=1 seek=12 conv=notrunc status=none
past spirv-ids ids.spv
head -c 17000000 /dev/zero >>deep.spv
past source deep.spv
finish
