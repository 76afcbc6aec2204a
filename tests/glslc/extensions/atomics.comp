#version 450
// has: OpAtomicFAddEXT
// has: OpAtomicFMaxEXT
// has: OpMemoryBarrier
// has: OpControlBarrier
// has: OpAtomicCompareExchange
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Totals { float sum; uint flag; uint seen; };
layout(binding = 1, r32f) uniform image2D peaks;

void main()
{
    atomicAdd(sum, 0.5);
    imageAtomicMax(peaks, ivec2(0), sum);
    atomicStore(flag, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared,
                   gl_SemanticsAcquireRelease);
    seen = atomicLoad(flag, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
    atomicCompSwap(flag, 1u, 2u, gl_ScopeDevice, 0, 0, 0, 0);
}
