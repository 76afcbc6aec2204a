/* The capabilities for numbers of 8 and 16 bits. Many devices can store such numbers but not
 * compute with them, so a module that only loads, converts and stores them does not ask for
 * arithmetic. Declared in writer.h. */
#include "target/spirv/writer.h"

void spv_store_narrow(spv_writer *w, ir_kind kind, spv_shape shape)
{
    bool is_8 = kind == IR_I8;
    SpvCapability capability;
    switch (shape.storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        capability = SpvCapabilityStorageInputOutput16;
        break;
    case SpvStorageClassPushConstant:
        capability = is_8 ? SpvCapabilityStoragePushConstant8 : SpvCapabilityStoragePushConstant16;
        break;
    case SpvStorageClassUniform:
        capability = is_8 ? SpvCapabilityUniformAndStorageBuffer8BitAccess
                          : SpvCapabilityUniformAndStorageBuffer16BitAccess;
        if (shape.is_buffer_block && !is_8)
            capability = SpvCapabilityStorageBuffer16BitAccess;
        break;
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
        capability =
            is_8 ? SpvCapabilityStorageBuffer8BitAccess : SpvCapabilityStorageBuffer16BitAccess;
        break;
    default:
        w->computed_kinds |= BIT(kind);
        return;
    }
    w->stored_kinds |= BIT(kind);
    spv_require(w->m, capability);
}

void spv_note_narrow_result(spv_writer *w, SpvOp op, spv_id type)
{
    static const ir_base bases[] = {IR_INT8, IR_UINT8, IR_INT16, IR_UINT16, IR_HALF};
    if (op == SpvOpLoad || op == SpvOpFConvert || op == SpvOpSConvert || op == SpvOpUConvert)
        return;
    for (size_t i = 0; i < COUNT_OF(bases) * IR_MAX_LANES; i++) {
        if (w->vector_types[bases[i / IR_MAX_LANES]][i % IR_MAX_LANES] == type)
            w->computed_kinds |= BIT(ir_base_kind(bases[i / IR_MAX_LANES]));
    }
}

void spv_require_narrow_arithmetic(spv_writer *w)
{
    uint32_t kinds = w->narrow_kinds & (w->computed_kinds | ~w->stored_kinds);
    if (kinds & BIT(IR_I8))
        spv_require(w->m, SpvCapabilityInt8);
    if (kinds & BIT(IR_I16))
        spv_require(w->m, SpvCapabilityInt16);
    if (kinds & BIT(IR_F16))
        spv_require(w->m, SpvCapabilityFloat16);
}
