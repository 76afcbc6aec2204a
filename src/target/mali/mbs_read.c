/* Reads MBS1 files, ours and ARM's. Chunks that it does not know are skipped. */
#include "base/number.h"
#include "target/mali/mbs.h"

/* The unread part of a chunk's payload. */
typedef struct chunk {
    context *ctx;
    const char *tag;
    const char *bytes;
    uint32_t size;
    source_loc loc;
} chunk;

static bool is_tagged(chunk c, const char *tag)
{
    return memcmp(c.tag, tag, MBS_TAG_BYTES) == 0;
}

static const char *take_bytes(chunk *c, uint64_t size)
{
    if (size > c->size)
        fail_at(c->ctx, c->loc,
                "the binary is truncated: %llu more bytes are needed here, but %u remain",
                (unsigned long long)size, c->size);
    const char *bytes = c->bytes;
    c->bytes += size;
    c->size -= (uint32_t)size;
    c->loc += c->loc == NO_LOC ? 0 : (uint32_t)size;
    return bytes;
}

static uint32_t take_word(chunk *c)
{
    return mbs_word_at(take_bytes(c, 4));
}

static chunk take_chunk(chunk *parent)
{
    const char *tag = take_bytes(parent, MBS_TAG_BYTES);
    uint32_t size = take_word(parent);
    source_loc loc = parent->loc;
    return (chunk){parent->ctx, tag, take_bytes(parent, size), size, loc};
}

static void read_values(chunk c, mbs_symbol *symbol)
{
    symbol->value_count = take_word(&c);
    const char *bytes = take_bytes(&c, (uint64_t)symbol->value_count * 4);
    float *values = ARENA_ARRAY(&c.ctx->memory, float, symbol->value_count);
    for (uint32_t i = 0; i < symbol->value_count; i++)
        values[i] = float_from_bits(mbs_word_at(bytes + 4 * i));
    symbol->values = values;
}

static mbs_symbol read_symbol(chunk c, mbs_table table)
{
    chunk name = take_chunk(&c);
    if (!is_tagged(name, "STRI"))
        fail_at(c.ctx, name.loc, "this symbol does not start with its name");

    uint32_t record[5] = {0};
    for (unsigned i = 0; i < (table == MBS_ATTRIBUTES ? 4 : 5); i++)
        record[i] = take_word(&c);
    mbs_symbol symbol = {
        .name = arena_string(&c.ctx->memory, name.bytes, name.size),
        .type = (uint8_t)(record[0] >> 8),
        .lanes = (uint16_t)(record[0] >> 16),
        .element_size = (uint16_t)record[1],
        .length = (uint16_t)(record[1] >> 16),
        .stride = (uint16_t)record[2],
        .precision = (uint8_t)(record[2] >> 24),
        .is_invariant = table != MBS_ATTRIBUTES && record[3] != 0,
        .offset = (uint16_t)(table == MBS_ATTRIBUTES ? record[3] >> 16 : record[4]),
    };
    while (c.size > 0) {
        chunk extra = take_chunk(&c);
        if (is_tagged(extra, "VINI"))
            read_values(extra, &symbol);
    }
    return symbol;
}

static void read_table(chunk c, mbs_table table, mbs_shader *shader)
{
    uint32_t count = take_word(&c);
    if (table == MBS_UNIFORMS)
        take_word(&c); /* their total size */
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(&c.ctx->memory, &shader->tables[table], read_symbol(take_chunk(&c), table));
}

static void read_code(chunk c, mbs_shader *shader)
{
    uint32_t count = c.size / 4;
    uint32_t *words = ARENA_ARRAY(&c.ctx->memory, uint32_t, count);
    shader->code_loc = c.loc;
    for (uint32_t i = 0; c.size > 0; i++) {
        uint32_t word = take_word(&c);
        words[i] = word;
    }
    shader->words = words;
    shader->word_count = count;
}

static int take_register(chunk *c)
{
    uint32_t number = take_word(c);
    return number <= INT8_MAX ? (int)number : MALI_NO_REGISTER;
}

static void read_own_facts(chunk c, mbs_shader *shader)
{
    source_loc loc = c.loc;
    uint32_t version = take_word(&c);
    if (version != MBS_OWN_VERSION)
        fail_at(c.ctx, loc, "this binary has format version %u; this shale reads version %d",
                version, MBS_OWN_VERSION);
    if (shader->stage == IR_STAGE_FRAGMENT) {
        shader->color_register = take_register(&c);
        shader->depth_register = take_register(&c);
        shader->second_color_register = take_register(&c);
        shader->stack_slots = take_word(&c);
        return;
    }

    uint32_t count = take_word(&c);
    if (count > MALI_MAX_GP_OUTPUTS)
        fail_at(c.ctx, loc, "this shader claims %u outputs; Mali-400 has %d", count,
                MALI_MAX_GP_OUTPUTS);
    shader->output_count = count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = take_word(&c);
        if ((word & 0xffff) > MALI_OUTPUT_POINT_SIZE)
            fail_at(c.ctx, loc, "output %u has an unknown role", i);
        shader->outputs[i] = (mali_output){(mali_output_role)(word & 0xffff), word >> 16};
    }
}

static void read_part(chunk part, mbs_shader *shader)
{
    if (is_tagged(part, "FINS")) {
        take_bytes(&part, 8);
        uint32_t after_prefetch = take_word(&part);
        shader->prefetch = MAX(after_prefetch, 1) - 1;
    } else if (is_tagged(part, "FSTA")) {
        shader->stack_slots = take_word(&part);
    } else if (is_tagged(part, "FDIS")) {
        shader->discards = take_word(&part) != 0;
    } else if (is_tagged(part, "SUNI")) {
        read_table(part, MBS_UNIFORMS, shader);
    } else if (is_tagged(part, "SATT")) {
        read_table(part, MBS_ATTRIBUTES, shader);
    } else if (is_tagged(part, "SVAR")) {
        read_table(part, MBS_VARYINGS, shader);
    } else if (is_tagged(part, "DBIN")) {
        read_code(part, shader);
    } else if (is_tagged(part, "SHAL")) {
        read_own_facts(part, shader);
    }
}

static mbs_shader read_shader(chunk c, ir_stage stage)
{
    source_loc loc = c.loc;
    mbs_shader shader = {.stage = stage,
                         .depth_register = MALI_NO_REGISTER,
                         .second_color_register = MALI_NO_REGISTER};
    take_word(&c); /* the core */
    while (c.size > 0)
        read_part(take_chunk(&c), &shader);
    if (shader.word_count == 0)
        fail_at(c.ctx, loc, "this %s shader has no code", ir_stage_name(stage));
    return shader;
}

mbs_file mbs_read(context *ctx, const char *bytes, uint32_t size, source_loc start)
{
    chunk whole = take_chunk(&(chunk){ctx, NULL, bytes, size, start});
    mbs_file file = {0};
    while (whole.size > 0) {
        chunk part = take_chunk(&whole);
        if (is_tagged(part, "CFRA"))
            VEC_PUSH(&ctx->memory, &file, read_shader(part, IR_STAGE_FRAGMENT));
        else if (is_tagged(part, "CVER"))
            VEC_PUSH(&ctx->memory, &file, read_shader(part, IR_STAGE_VERTEX));
    }
    if (file.count == 0)
        fail_at(ctx, start, "this binary holds no shader");
    return file;
}
