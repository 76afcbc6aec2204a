/* Scopes and memory semantics, as barriers. The IR's order both ways, so they may do more than is
 * asked. */
#include "front/math/math.h"

#include <spirv/unified1/spirv.h>

uint32_t math_barrier_bits(bool waits, uint32_t waiting_scope, uint32_t memory_scope,
                           uint32_t semantics)
{
    uint32_t bits = waits ? IR_BARRIER_WAIT : 0;
    if (semantics &
        (SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsAtomicCounterMemoryMask))
        bits |= IR_BARRIER_BUFFERS;
    if (semantics & SpvMemorySemanticsImageMemoryMask)
        bits |= IR_BARRIER_IMAGES;
    if (semantics & SpvMemorySemanticsWorkgroupMemoryMask)
        bits |= IR_BARRIER_SHARED;
    if (bits == 0)
        return 0;

    if ((waits ? waiting_scope : memory_scope) == SpvScopeSubgroup)
        return bits | IR_BARRIER_SUBGROUP;
    return memory_scope == SpvScopeWorkgroup && bits != IR_BARRIER_WAIT
               ? bits | IR_BARRIER_WORKGROUP
               : bits;
}

void math_order_atomic(ir_builder *b, uint32_t scope, uint32_t semantics, bool is_after)
{
    uint32_t orders = SpvMemorySemanticsAcquireReleaseMask |
                      SpvMemorySemanticsSequentiallyConsistentMask |
                      (is_after ? SpvMemorySemanticsAcquireMask : SpvMemorySemanticsReleaseMask);
    uint32_t bits = semantics & orders ? math_barrier_bits(false, scope, scope, semantics) : 0;
    if (bits != 0)
        ir_emit(b, OP_barrier, IR_NO_VALUE, 0, NULL, 0)->immediate = bits;
}
