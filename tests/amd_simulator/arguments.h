/* What the runner passes to a kernel. Both C and OpenCL C read this, so it names no fixed-width
 * type and holds addresses as numbers. */
#ifndef SHALE_TESTS_AMD_SIMULATOR_ARGUMENTS_H
#define SHALE_TESTS_AMD_SIMULATOR_ARGUMENTS_H

#ifdef __OPENCL_C_VERSION__
typedef ulong wide_word;
#else
typedef unsigned long long wide_word;
#endif

enum {
    ITEMS = 512,
    GROUP_ITEMS = 128,
    RESULTS = 160,        /* for each item, at most */
    MEMORY_BYTES = 65536, /* that all items share; it starts as byte n = n * 7 + n / 256 */

    /* Texel (x, y, z) of level l of each picture holds those four numbers, as floats. */
    PICTURE_SIZE = 16,
    PICTURE_LEVELS = 4,
    PICTURE_LAYERS = 4,
    CANVAS_WIDTH = 32, /* of unsigned integers that start as 0; one texel for each item */
};

/* Three operands of each type, as bits. Many are at the edges of their type. */
typedef struct item_inputs {
    wide_word integers[3];
    wide_word doubles[3];
    unsigned singles[3];
    unsigned halves[3];
} item_inputs;

typedef struct kernel_arguments {
    wide_word inputs;
    wide_word results;
    wide_word memory;
    wide_word layered_picture; /* these three are 0 on the host */
    wide_word solid_picture;
    wide_word canvas;
} kernel_arguments;

#endif
