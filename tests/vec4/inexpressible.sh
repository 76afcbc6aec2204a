#!/bin/bash
# What a register program cannot say is refused, and never turned into something else.
. tests/cli/common.sh

# refused PATTERN DECLARATIONS STATEMENTS
refused() {
    {
        echo '#version 450'
        printf '#extension GL_%s : enable\n' EXT_shader_explicit_arithmetic_types \
            EXT_shader_16bit_storage EXT_shader_atomic_float2
        echo 'layout(location = 0) in vec4 x; layout(location = 0) out vec4 y;'
        echo "$2 void main() { $3 }"
    } >a.frag
    expect 1 "TGSI cannot express .*$1" compile a.frag --target tgsi --target-env vulkan1.1
}

refused '16 bits in a block' 'layout(binding = 0) uniform U { float16_t a, b; };' 'y = vec4(b);'
refused '16 bits in a block' 'layout(binding = 0) buffer B { float16_t a, b; };' 'b = float16_t(x.x);'
refused 'maximum of floats' 'layout(binding = 0) buffer B { float a; };' 'atomicMax(a, x.x);'
refused "'fdot' on values of 16 bits" '' 'y = vec4(dot(f16vec4(x), f16vec4(x)));'
refused "'fsat' on values of 16 bits" '' 'y = clamp(f16vec4(x), 0.0hf, 1.0hf);'
refused "'b2f' on values of 16 bits" '' 'y = vec4(packFloat2x16(f16vec2(lessThan(x.xy, x.zw))));'
refused "'f2f' on values of 16 bits" '' 'y = vec4(f16vec4(dvec4(x) * 0.1lf));'
refused 'values of 8 bits' '' 'y = int8_t(floatBitsToInt(x.x)) != int8_t(0) ? x : -x;'
cat >gather.ir <<'END'
shale-ir 1
stage fragment
uniform @t: sampler2D
output @color: vec4 builtin=frag_color
function main()
    %texels: f32x4 = gather sampler2D texture=@t coord=(0.5, 0.5) lod=1.0
    store @color, %texels
end
END
expect 1 'TGSI cannot express a lookup with so many operands' compile gather.ir --target tgsi

# A name stays within its comment.
cat >name.ir <<'END'
shale-ir 1
stage fragment
uniform @"a\0aEND": vec4
output @color: vec4 builtin=frag_color
function main()
    %a = load @"a\0aEND"
    store @color, %a
end
END
expect 0 '^# a\?END: ' compile name.ir --target arb
expect 0 ' = a\?END$' compile name.ir --target vec4
finish
