/* Buffers and images. The descriptors are written out bit by bit, and LLVM puts the operands
 * in the hardware's order. */
#include "kernel.h"

typedef VECTOR(uint, 4) words4;
typedef VECTOR(uint, 8) words8;
typedef VECTOR(float, 4) color;
typedef VECTOR(half, 4) narrow_color;

#define BY_GENERATION(gfx8, gfx10) (GENERATION == 8 ? (gfx8) : (gfx10))

#ifdef __AMDGCN__

#define INTRINSIC(name) __asm__("llvm.amdgcn." name)
#define SAMPLING words8, words4, bool, int, int

uint load_word(words4, uint, uint, int) INTRINSIC("raw.buffer.load.i32");
words4 load_words(words4, uint, uint, int) INTRINSIC("raw.buffer.load.v4i32");
uint load_scalar(words4, uint, int) INTRINSIC("s.buffer.load.i32");
void store_word(uint, words4, uint, uint, int) INTRINSIC("raw.buffer.store.i32");
uint add_word(uint, words4, uint, uint, int) INTRINSIC("raw.buffer.atomic.add.i32");
uint swap_word_if(uint, uint, words4, uint, uint, int) INTRINSIC("raw.buffer.atomic.cmpswap.i32");
color load_formatted(words4, uint, uint, uint, int) INTRINSIC("struct.buffer.load.format.v4f32");
words4 load_typed(words4, uint, uint, int, int) INTRINSIC("raw.tbuffer.load.v4i32");
void store_typed(uint, words4, uint, uint, int, int) INTRINSIC("raw.tbuffer.store.i32");

color fetch(int, uint, uint, uint, uint, words8, int, int)
    INTRINSIC("image.load.mip.2darray.v4f32.i32");
narrow_color fetch_narrow(int, uint, uint, uint, words8, int, int)
    INTRINSIC("image.load.3d.v4f16.i32");
words4 measure(int, uint, words8, int, int) INTRINSIC("image.getresinfo.2darray.v4i32.i32");
color sample_level(int, uint, float, float, float, float, SAMPLING)
    INTRINSIC("image.sample.l.o.2darray.v4f32.f32");
color sample_biased(int, float, float, float, float, SAMPLING)
    INTRINSIC("image.sample.b.2darray.v4f32.f32.f32");
color sample_sloped(int, float, float, float, float, float, float, float, float, float, SAMPLING)
    INTRINSIC("image.sample.d.3d.v4f32.f32.f32");
float sample_compared(int, float, float, float, float, SAMPLING)
    INTRINSIC("image.sample.c.lz.2darray.f32.f32");
color gather(int, float, float, float, SAMPLING) INTRINSIC("image.gather4.lz.2darray.v4f32.f32");
void paint(uint, int, uint, uint, words8, int, int) INTRINSIC("image.store.2d.i32.i32");
uint paint_if(uint, uint, uint, uint, words8, int, int)
    INTRINSIC("image.atomic.cmpswap.2d.i32.i32");
uint paint_greater(uint, uint, uint, words8, int, int) INTRINSIC("image.atomic.umax.2d.i32.i32");

#endif

INLINE words4 describe_buffer(private item *self, uint stride, uint records, uint last_word)
{
    ulong address = self->arguments.memory;
    return (words4){(uint)address, (uint)(address >> 32) | stride << 16, records, last_word};
}

KERNEL(plain_buffers)
{
    const uint size = 4 * (4096 + ITEMS - 8);
    words4 all = describe_buffer(self, 0, size, BY_GENERATION(0x27fac, 0x31016fac));
    uint any = INTEGER(0) % 1024, own = 4096 + self->id, value = (uint)INTEGER(1);
    uint group = self->id / GROUP_ITEMS;
    bool is_inside = 4 * own < size;

    PUT(EITHER(load_word(all, 4 * any + 8, 400, 0), MEMORY(uint)[any + 102]));
    PUT(EITHER(load_words(all, 16 * (any / 4), 0, 0).w, MEMORY(uint)[any | 3]));
    PUT(EITHER(load_word(all, 4 * own, 0, 0), is_inside ? MEMORY(uint)[own] : 0));
    group = EITHER(__builtin_amdgcn_readfirstlane(group), group);
    PUT(EITHER(load_scalar(all, 8000 * group, 0), group < 3 ? MEMORY(uint)[2000 * group] : 0));
    EITHER(store_word(value, all, 4 * own, 0, 0), is_inside ? MEMORY(uint)[own] = value : 0);
    PUT(EITHER(swap_word_if(5, value, all, 4 * own, 0, 0),
               is_inside ? __sync_val_compare_and_swap(MEMORY(uint) + own, value, 5) : 0));
    PUT(EITHER(add_word(value, all, 4 * (3000 + any % 8), 0, 0),
               __sync_fetch_and_add(MEMORY(uint) + 3000 + any % 8, value)));
}

#define PUT_COLOR(device, ...)                                                                     \
    do {                                                                                           \
        color found = EITHER(device, ((color){__VA_ARGS__}));                                      \
        for (uint i = 0; i < 4; i++)                                                               \
            PUT_FLOAT(found[i]);                                                                   \
    } while (0)

KERNEL(formatted_buffers)
{
    /* Records of 12 bytes, as 8_8_8_8 unorm with the selects z, y, x and 1. */
    words4 records =
        describe_buffer(self, 12, BY_GENERATION(1200, 100), BY_GENERATION(0x5032e, 0x1103832e));
    words4 all = describe_buffer(self, 0, MEMORY_BYTES, BY_GENERATION(0x27fac, 0x31016fac));
    uint index = INTEGER(0) % 120;
    global uchar *bytes = MEMORY(uchar) + 12 * index + 4;
    float is_inside = index < 100;

    PUT_COLOR(load_formatted(records, index, 4, 0, 0), is_inside * bytes[2] / 255,
              is_inside * bytes[1] / 255, is_inside * bytes[0] / 255, 1);
    const int signed_shorts = BY_GENERATION(12 | 5 << 4, 70),
              one_word = BY_GENERATION(4 | 4 << 4, 20);
    PUT(EITHER((int)load_typed(all, 8 * index, 0, signed_shorts, 0).z,
               MEMORY(short)[4 * index + 2]));
    EITHER(store_typed(index, all, 4 * self->id, 8192, one_word, 0),
           MEMORY(uint)[2048 + self->id] = index);
}

INLINE words8 describe_image(ulong address, uint type, uint width, uint height, uint depth,
                             uint levels)
{
    uint third = 0xfac | (levels - 1) << 16 | type << 28;
    uint high = (uint)(address >> 40);
    if (GENERATION == 8)
        return (words8){(uint)(address >> 8),
                        high,
                        (width - 1) | (height - 1) << 14,
                        third,
                        depth - 1,
                        (depth - 1) << 13,
                        0,
                        0};
    return (words8){(uint)(address >> 8),
                    high | (width - 1) << 30,
                    (width - 1) >> 2 | (height - 1) << 14,
                    third,
                    depth - 1,
                    0,
                    0,
                    0};
}

KERNEL(images)
{
    const uint size = PICTURE_SIZE;
    words8 layered = describe_image(self->arguments.layered_picture, 13, size, size, PICTURE_LAYERS,
                                    PICTURE_LEVELS);
    words8 solid =
        describe_image(self->arguments.solid_picture, 10, size, size, size, PICTURE_LEVELS);
    words8 canvas =
        describe_image(self->arguments.canvas, 9, CANVAS_WIDTH, ITEMS / CANVAS_WIDTH, 1, 1);

    /* Repeats; compares by "less"; takes the nearest texel of the nearest level. */
    words4 nearest = {1 << 12, 15 << 20, 1 << 26, 0};
    uint x = INTEGER(0) % size, y = INTEGER(1) % size, z = INTEGER(2) % size;
    uint layer = z % PICTURE_LAYERS, level = self->id % PICTURE_LEVELS, last = (size >> level) - 1;
    float s = (x + 0.25F) / size, t = (y + 0.25F) / size, r = (z + 0.25F) / size;
    float step = (float)(1 << level) / size;

    PUT_COLOR(fetch(15, x >> level, y >> level, layer, level, layered, 0, 0), x >> level,
              y >> level, layer, level);
    PUT_COLOR(__builtin_convertvector(fetch_narrow(15, x, y, z, solid, 0, 0), color), x, y, z, 0);
    PUT_COLOR(__builtin_convertvector(measure(15, level, layered, 0, 0), color), size >> level,
              size >> level, PICTURE_LAYERS, PICTURE_LEVELS);
    PUT_COLOR(sample_level(15, 1 | 0x3f << 8, s, t, layer, level, layered, nearest, false, 0, 0),
              ((x >> level) + 1) & last, ((y >> level) - 1) & last, layer, level);
    PUT_COLOR(sample_sloped(15, 0, 0, step, 0, step / 2, 0, s, t, r, solid, nearest, false, 0, 0),
              x >> level, y >> level, z >> level, level);
    PUT_COLOR(gather(1, s, t, layer, layered, nearest, false, 0, 0), (x - 1) % size, x, x,
              (x - 1) % size);
    PUT_COLOR(gather(2, s, t, layer, layered, nearest, false, 0, 0), y, y, (y - 1) % size,
              (y - 1) % size);

    /* A quad's lanes are two texels apart, which is level 1 before the bias. */
    uint column = self->id % 2, row = self->id / 2 % 2;
    PUT_COLOR(sample_biased(15, 1, (2 * column + 2.5F) / size, (2 * row + 2.5F) / size, layer,
                            layered, nearest, false, 0, 0),
              column, row, layer, 2);
    PUT_FLOAT(EITHER(sample_compared(1, 0.5F, s, t, layer, layered, nearest, false, 0, 0),
                     (float)(0.5F < x)));

    uint across = self->id % CANVAS_WIDTH, down = self->id / CANVAS_WIDTH, value = (uint)INTEGER(0);
    EITHER(paint(value, 1, across, down, canvas, 0, 0), 0);
    PUT(EITHER(paint_if(7, value & ~1U, across, down, canvas, 0, 0), value));
    PUT(EITHER(paint_greater(100, across, down, canvas, 0, 0), value & 1 ? value : 7));
    PUT(EITHER(paint_greater(0, across, down, canvas, 0, 0), value & 1 ? MAX(value, 100) : 100));
}
