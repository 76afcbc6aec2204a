/* A kernel is a function of one item's inputs, which puts its results in order. It is built for the
 * host and for the GPU, and the runner compares results and shared memory. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;

#include "../arguments.h"

#define VECTOR(type, lanes) type __attribute__((ext_vector_type(lanes)))
#define INLINE static inline __attribute__((always_inline, overloadable, unused))
#define AS(type, value) __builtin_astype(value, type)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef struct item {
    kernel_arguments arguments;
    uint id;
    global ulong *next;
} item;

#define INPUTS_OF(id) ((constant item_inputs *)self->arguments.inputs)[id]
#define INTEGER(n) INPUTS_OF(self->id).integers[n]
#define HALF(n) AS(half, (ushort)INPUTS_OF(self->id).halves[n])
#define SINGLE(n) AS(float, INPUTS_OF(self->id).singles[n])
#define DOUBLE(n) AS(double, INPUTS_OF(self->id).doubles[n])
#define MEMORY(type) ((global type *)self->arguments.memory)

/* Which NaN an operation gives is left open. */
INLINE ulong bits_of(half x)
{
    return x != x ? 1UL << 63 : AS(ushort, x);
}
INLINE ulong bits_of(float x)
{
    return x != x ? 1UL << 63 : AS(uint, x);
}
INLINE ulong bits_of(double x)
{
    return x != x ? ~0UL : AS(ulong, x);
}

#define PUT(integer) (*self->next++ = (ulong)(integer))
#define PUT_FLOAT(value) PUT(bits_of(value))

INLINE item begin_item(kernel_arguments arguments, uint id)
{
    return (item){arguments, id, (global ulong *)arguments.results + id * RESULTS};
}

#define BODY(name) static inline __attribute__((always_inline)) void name##_body(private item *self)
#define PHASED_BODY(name)                                                                          \
    static inline __attribute__((always_inline)) void name##_body(private item *self,              \
                                                                  local uint *shared, uint phase)

enum {
    PHASES = 3,
    SHARED_WORDS = 2048,
};

#ifdef __AMDGCN__

/* The host's side says in plain C what the GPU's instruction does. */
#define EITHER(device, host) (device)

#define ENTRY(name, limits)                                                                        \
    kernel __attribute__((amdgpu_flat_work_group_size(1, GROUP_ITEMS), limits)) void name(         \
        kernel_arguments arguments)
#define OWN_ID (__builtin_amdgcn_workgroup_id_x() * GROUP_ITEMS + __builtin_amdgcn_workitem_id_x())
#define RUN(name, id)                                                                              \
    {                                                                                              \
        item self = begin_item(arguments, id);                                                     \
        name##_body(&self);                                                                        \
    }

#define LIMITED_KERNEL(name, limits)                                                               \
    BODY(name);                                                                                    \
    ENTRY(name, limits) RUN(name, OWN_ID) BODY(name)

/* Also runs with one item to a group, so that the scalar unit does the work. */
#define KERNEL_PAIR(name)                                                                          \
    BODY(name);                                                                                    \
    ENTRY(name##_uniform, ) RUN(name, __builtin_amdgcn_workgroup_id_x()) KERNEL(name)

/* Barriers part the phases. */
#define GROUP_KERNEL(name)                                                                         \
    PHASED_BODY(name);                                                                             \
    ENTRY(name, )                                                                                  \
    {                                                                                              \
        local uint shared[SHARED_WORDS] __attribute__((aligned(16)));                              \
        item self = begin_item(arguments, OWN_ID);                                                 \
        _Pragma("unroll") for (uint phase = 0; phase < PHASES; phase++)                            \
        {                                                                                          \
            name##_body(&self, shared, phase);                                                     \
            __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");                                 \
            __builtin_amdgcn_s_barrier();                                                          \
            __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");                                 \
        }                                                                                          \
    }                                                                                              \
    PHASED_BODY(name)

#else

#define EITHER(device, host) (host)

#define ENTRY(name, body)                                                                          \
    void name(global const kernel_arguments *arguments)                                            \
    {                                                                                              \
        for (uint id = 0; id < ITEMS; id++) {                                                      \
            item self = begin_item(*arguments, id);                                                \
            body(&self);                                                                           \
        }                                                                                          \
    }

#define LIMITED_KERNEL(name, limits)                                                               \
    BODY(name);                                                                                    \
    ENTRY(name, name##_body) BODY(name)
#define KERNEL_PAIR(name)                                                                          \
    BODY(name);                                                                                    \
    ENTRY(name##_uniform, name##_body) KERNEL(name)

#define GROUP_KERNEL(name)                                                                         \
    PHASED_BODY(name);                                                                             \
    void name(global const kernel_arguments *arguments)                                            \
    {                                                                                              \
        for (uint first = 0; first < ITEMS; first += GROUP_ITEMS) {                                \
            uint shared[SHARED_WORDS] __attribute__((aligned(16)));                                \
            item items[GROUP_ITEMS];                                                               \
            for (uint i = 0; i < GROUP_ITEMS; i++)                                                 \
                items[i] = begin_item(*arguments, first + i);                                      \
            for (uint i = 0; i < PHASES * GROUP_ITEMS; i++)                                        \
                name##_body(&items[i % GROUP_ITEMS], (local uint *)(ulong)shared,                  \
                            i / GROUP_ITEMS);                                                      \
        }                                                                                          \
    }                                                                                              \
    PHASED_BODY(name)

#endif

#define KERNEL(name) LIMITED_KERNEL(name, )

/* For an instruction that clang would not choose. */
#define SCALAR_ASSEMBLY(type, text, ...)                                                           \
    ({                                                                                             \
        type result;                                                                               \
        __asm__(text : "=&s"(result) : __VA_ARGS__ : "scc");                                       \
        result;                                                                                    \
    })
#define ASSEMBLY(type, text, ...)                                                                  \
    ({                                                                                             \
        type result;                                                                               \
        __asm__(text : "=&v"(result) : __VA_ARGS__);                                               \
        result;                                                                                    \
    })
