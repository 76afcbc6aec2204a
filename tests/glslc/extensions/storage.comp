#version 450
// A device that can only store narrow numbers must be able to run this.
// has: StorageBuffer8BitAccess
// has: StorageBuffer16BitAccess
// has: UnpackHalf2x16
// has: PackHalf2x16
// lacks: OpCapability (Int8|Int16|Float16)
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { f16vec4 halves; float16_t one; u8vec4 bytes; int8_t tiny; uint word; };

void main()
{
    one = float16_t(vec4(halves).z + unpackHalf2x16(word).y);
    halves = f16vec4(vec4(1.0));
    tiny = int8_t(int(uvec4(bytes).y) - 3);
    word = packHalf2x16(vec2(float(one), 2.0)) + packHalf2x16(vec2(vec4(halves).yx));
}
