#include "base/number.h"
#include "target/mali/mbs.h"

enum {
    TABLE_BYTES_GUESS = 2048
};

static inline void set_word(char *at, uint32_t word)
{
    at[0] = (char)word;
    at[1] = (char)(word >> 8);
    at[2] = (char)(word >> 16);
    at[3] = (char)(word >> 24);
}

static void put_words(buffer *out, const uint32_t *words, uint32_t count)
{
    VEC_RESERVE(out->memory, &out->bytes, out->bytes.count + count * 4);
    char *at = out->bytes.items + out->bytes.count;
    for (uint32_t i = 0; i < count; i++, at += 4)
        set_word(at, words[i]);
    out->bytes.count += count * 4;
}

static void put_word(buffer *out, uint32_t word)
{
    put_words(out, &word, 1);
}

/* Returns where the payload starts, for end_chunk(). */
static uint32_t begin_chunk(buffer *out, const char *tag)
{
    put_words(out, (uint32_t[]){mbs_word_at(tag), 0}, 2);
    return out->bytes.count;
}

static void end_chunk(buffer *out, uint32_t start)
{
    set_word(out->bytes.items + start - 4, out->bytes.count - start);
}

static void put_chunk(buffer *out, const char *tag, const uint32_t *words, uint32_t count)
{
    put_words(out, (uint32_t[]){mbs_word_at(tag), count * 4}, 2);
    put_words(out, words, count);
}

static uint32_t halves(uint32_t low, uint32_t high)
{
    return low | high << 16;
}

static void put_symbol(buffer *out, mbs_table table, const mbs_symbol *symbol)
{
    static const char tags[MBS_TABLE_COUNT][MBS_TAG_BYTES + 1] = {"VUNI", "VATT", "VVAR"};
    uint32_t start = begin_chunk(out, tags[table]);

    uint32_t name_start = begin_chunk(out, "STRI");
    size_t length = strlen(symbol->name);
    buffer_append(out, symbol->name, length);
    buffer_append(out, "\0\0\0", 4 - length % 4);
    end_chunk(out, name_start);

    uint32_t record[] = {
        halves(2 | (uint32_t)symbol->type << 8, symbol->lanes),
        halves(symbol->element_size, symbol->length),
        halves(symbol->stride, 16 | (uint32_t)symbol->precision << 8),
        table == MBS_ATTRIBUTES ? halves(0, symbol->offset) : symbol->is_invariant,
        halves(symbol->offset, MBS_NONE),
    };
    put_words(out, record, table == MBS_ATTRIBUTES ? 4 : 5);

    if (symbol->value_count > 0) {
        uint32_t values_start = begin_chunk(out, "VINI");
        put_word(out, symbol->value_count);
        for (uint32_t i = 0; i < symbol->value_count; i++)
            put_word(out, float_to_bits(symbol->values[i]));
        end_chunk(out, values_start);
    }
    end_chunk(out, start);
}

static mbs_type type_code(const ir_type *type)
{
    if (type->base == IR_SAMPLER && type->shape.dimension == IR_DIM_EXTERNAL)
        return MBS_SAMPLER_EXTERNAL;
    if (type->base == IR_SAMPLER)
        return type->shape.dimension == IR_DIM_CUBE ? MBS_SAMPLER_CUBE : MBS_SAMPLER_2D;
    if (type->base == IR_FLOAT)
        return ir_type_is_matrix(type) ? MBS_MATRIX : MBS_FLOAT;
    return type->base == IR_BOOL ? MBS_BOOL : MBS_INT;
}

static const float *initial_values(arena *memory, const program_symbol *symbol, uint32_t count)
{
    ir_base base = ir_type_without_arrays(symbol->type)->base;
    float *values = ARENA_ARRAY(memory, float, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = mali_uniform_value(base, symbol->initializer[i]);
    return values;
}

static mbs_symbol describe(arena *memory, const program_symbol *symbol, const symbol_place *place)
{
    const ir_type *type = ir_type_without_arrays(symbol->type);
    bool is_sampler = type->base == IR_SAMPLER;
    uint8_t precision = symbol->qualifiers->precision;
    mbs_symbol result = {
        .name = symbol->name,
        .type = (uint8_t)type_code(type),
        .precision = precision != IR_PRECISION_NONE ? precision : IR_PRECISION_HIGH,
        .lanes = (uint16_t)(ir_type_is_matrix(type) ? type->columns : count_bits(place->lane_mask)),
        .element_size = (uint16_t)(is_sampler ? 1 : place->stride_lanes),
        .offset = (uint16_t)(is_sampler ? place->slot : place->slot * 4 + place->component),
        .is_invariant = (symbol->flags & IR_INVARIANT) != 0,
    };
    if (is_sampler)
        result.lanes = (uint16_t)ir_dimension_lanes((ir_dimension)type->shape.dimension);
    else if (place->vector_count == 1 && result.lanes < 4)
        result.element_size = result.lanes; /* its row may be shared */
    result.stride = (uint16_t)(result.element_size * type->vectors);
    if (symbol->type->base == IR_ARRAY)
        result.length = (uint16_t)(place->vector_count / type->vectors);
    if (symbol->initializer && !is_sampler) {
        result.value_count = place->vector_count * type->lanes;
        result.values = initial_values(memory, symbol, result.value_count);
    }
    return result;
}

static uint32_t put_placed(buffer *out, mbs_table table, const symbol_list *symbols, ir_stage stage)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < symbols->count; i++) {
        const symbol_place *place = &symbols->items[i].places[stage];
        if (place->is_placed) {
            mbs_symbol symbol = describe(out->memory, &symbols->items[i], place);
            put_symbol(out, table, &symbol);
            count++;
        }
    }
    return count;
}

/* ARM's drivers know constants as uniforms with initial values, and by such names. */
static void put_constants(buffer *out, const mali_program *compiled)
{
    for (uint32_t row = 0; row < compiled->gp->constant_rows; row++) {
        char name[] = "?__maligp2_constant_000";
        char *digit = name + sizeof name - 1;
        for (uint32_t rest = row; rest > 0; rest /= 10)
            *--digit = (char)('0' + rest % 10);
        mbs_symbol constant = {.name = name,
                               .type = MBS_FLOAT,
                               .precision = IR_PRECISION_HIGH,
                               .lanes = 4,
                               .element_size = 4,
                               .stride = 4,
                               .offset = (uint16_t)((compiled->gp_uniform_rows + row) * 4),
                               .values = compiled->gp->constants + row * 4,
                               .value_count = 4};
        put_symbol(out, MBS_UNIFORMS, &constant);
    }
}

static void put_uniforms(buffer *out, const mali_program *compiled, ir_stage stage, uint32_t rows)
{
    uint32_t start = begin_chunk(out, "SUNI");
    put_words(out, (uint32_t[]){0, rows * 4}, 2);
    uint32_t count = put_placed(out, MBS_UNIFORMS, &compiled->linked->uniforms, stage);
    if (stage == IR_STAGE_VERTEX) {
        put_constants(out, compiled);
        count += compiled->gp->constant_rows;
    }
    set_word(out->bytes.items + start, count);
    end_chunk(out, start);
}

static void put_table(buffer *out, mbs_table table, const symbol_list *symbols, ir_stage stage)
{
    uint32_t start = begin_chunk(out, table == MBS_ATTRIBUTES ? "SATT" : "SVAR");
    put_word(out, 0);
    uint32_t count = put_placed(out, table, symbols, stage);
    set_word(out->bytes.items + start, count);
    end_chunk(out, start);
}

static void put_fragment(buffer *out, const mali_program *compiled)
{
    const mali_pp_code *code = compiled->pp;
    uint32_t stack = MAX(code->stack_slots, 1);
    uint32_t writes_depth = code->depth_register != MALI_NO_REGISTER;
    uint32_t start = begin_chunk(out, "CFRA");
    put_word(out, MBS_FRAGMENT_CORE);
    put_chunk(out, "FSTA", (uint32_t[]){stack, stack}, 2);
    put_chunk(out, "FDIS", (uint32_t[]){code->discards}, 1);
    /* A byte each for reading and writing colour, depth and stencil. */
    put_chunk(out, "FBUU", (uint32_t[]){1 << 8 | writes_depth << 24, 0}, 2);
    put_uniforms(out, compiled, IR_STAGE_FRAGMENT, compiled->pp_uniform_rows);
    put_table(out, MBS_VARYINGS, &compiled->linked->varyings, IR_STAGE_FRAGMENT);
    put_chunk(out, "DBIN", code->words, code->word_count);

    uint32_t own[] = {MBS_OWN_VERSION, (uint32_t)code->color_register,
                      (uint32_t)code->depth_register, (uint32_t)code->second_color_register,
                      code->stack_slots};
    put_chunk(out, "SHAL", own, COUNT_OF(own));
    end_chunk(out, start);
}

static void put_vertex(buffer *out, const mali_program *compiled)
{
    const mali_gp_code *code = compiled->gp;
    uint32_t start = begin_chunk(out, "CVER");
    put_word(out, MBS_VERTEX_CORE);
    put_chunk(out, "FINS", (uint32_t[]){0, code->word_count / 4, code->prefetch + 1}, 3);
    put_uniforms(out, compiled, IR_STAGE_VERTEX,
                 compiled->gp_uniform_rows + code->constant_rows + code->temporary_rows);
    put_table(out, MBS_ATTRIBUTES, &compiled->linked->attributes, IR_STAGE_VERTEX);
    put_table(out, MBS_VARYINGS, &compiled->linked->varyings, IR_STAGE_VERTEX);
    put_chunk(out, "DBIN", code->words, code->word_count);

    uint32_t own_start = begin_chunk(out, "SHAL");
    put_words(out, (uint32_t[]){MBS_OWN_VERSION, compiled->output_count}, 2);
    for (uint32_t i = 0; i < compiled->output_count; i++)
        put_word(out, halves(compiled->outputs[i].role, compiled->outputs[i].lanes));
    end_chunk(out, own_start);
    end_chunk(out, start);
}

void mbs_write(const mali_program *compiled, buffer *out)
{
    uint32_t word_count = (compiled->gp ? compiled->gp->word_count : 0) +
                          (compiled->pp ? compiled->pp->word_count : 0);
    VEC_RESERVE(out->memory, &out->bytes, word_count * 4 + TABLE_BYTES_GUESS);

    uint32_t start = begin_chunk(out, "MBS1");
    if (compiled->pp)
        put_fragment(out, compiled);
    if (compiled->gp)
        put_vertex(out, compiled);
    end_chunk(out, start);
}
