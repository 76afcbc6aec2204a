/* The code map of a Mali program. */
#include "target/code_map.h"
#include "target/mali/gp/isa.h"
#include "target/mali/pp/isa.h"
#include "target/mali/steps.h"

enum {
    GP_PORT0_BACK_SHIFT = 28, /* the first operand code for port 0 of the instruction before */
};

static void add_units(fact *stage, const char *const *names, size_t count)
{
    fact *list = fact_add_list(stage, "units");
    for (size_t i = 0; i < count; i++)
        fact_add_string(list, NULL, names[i]);
}

/* Cuts the next item off a printed instruction, or returns null. */
static const char *take_item(arena *memory, const char **rest, char separator)
{
    *rest += strspn(*rest, " ");
    size_t length = strcspn(*rest, (char[]){separator, '\0'});
    const char *item = length > 0 ? arena_string(memory, *rest, length) : NULL;
    *rest += length + ((*rest)[length] != '\0');
    return item;
}

static bool starts_with_word(const char *text, const char *word)
{
    return strncmp(text, word, strlen(word)) == 0 && text[strlen(word)] == ' ';
}

/* These two give a bit for each lane of each GP register. */
static uint64_t lanes_read(const gp_instr *instrs, uint32_t count, uint32_t at)
{
    uint32_t operands = gp_operands_read(&instrs[at]);
    uint64_t lanes = (uint64_t)(operands >> 4 & 15) << 4 * instrs[at].port1_row;
    if (at + 1 < count)
        operands |= gp_operands_read(&instrs[at + 1]) >> GP_PORT0_BACK_SHIFT;
    if (!instrs[at].port0_is_attribute)
        lanes |= (uint64_t)(operands & 15) << 4 * instrs[at].port0_row;
    return lanes;
}

static uint64_t lanes_written(const gp_instr *instr)
{
    uint64_t lanes = 0;
    for (unsigned lane = 0; lane < 4; lane++) {
        gp_store store = instr->store[lane / 2];
        if (instr->stored[lane] != GP_UNIT_NONE && !store.to_output && !store.to_memory)
            lanes |= UINT64_C(1) << (4 * store.row + lane);
    }
    return lanes;
}

/* By instruction, and one more: the lanes that are live as it starts. */
static uint64_t *find_gp_liveness(arena *memory, const gp_instr *instrs, uint32_t count)
{
    uint64_t *live = ARENA_ARRAY(memory, uint64_t, count + 1);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t at = count; at-- > 0;) {
            uint64_t after = live[at + 1] | (instrs[at].branches ? live[instrs[at].target] : 0);
            uint64_t before = (after & ~lanes_written(&instrs[at])) | lanes_read(instrs, count, at);
            changed |= before != live[at];
            live[at] = before;
        }
    }
    return live;
}

static void add_gp_operation(fact *list, context *ctx, const char *text,
                             const mali_origins *origins)
{
    for (gp_unit unit = 0; unit < GP_UNIT_NONE; unit++) {
        const char *name = gp_unit_name(unit);
        if (name && starts_with_word(text, name)) {
            code_map_add_operation(list, ctx, name, text + strlen(name) + strlen(" = "),
                                   origins->locs[unit]);
            return;
        }
    }
    const char *unit = "store";
    if (starts_with_word(text, "if"))
        unit = "branch";
    else if (starts_with_word(text, "port0") || strcmp(text, "nop") == 0)
        unit = "";
    code_map_add_operation(list, ctx, unit, text, NO_LOC);
}

static void add_vertex(fact *stage, const mali_program *compiled)
{
    context *ctx = compiled->linked->ctx;
    const mali_gp_code *code = compiled->gp;
    uint32_t count = code->word_count / GP_INSTR_WORDS;
    static const char *const units[] = {"add0", "add1",    "mul0",  "mul1",
                                        "pass", "complex", "store", "branch"};
    add_units(stage, units, COUNT_OF(units));
    fact_add_integer(stage, "register_lanes", 4 * GP_REGISTER_ROWS);
    fact *limits = fact_add_list(stage, "limits");
    code_map_add_limit(limits, "instructions", count, MALI_MAX_GP_INSTRUCTIONS);
    code_map_add_limit(limits, "registers", code->statistics.registers, GP_REGISTER_ROWS);
    code_map_add_limit(limits, "rows of memory",
                       compiled->gp_uniform_rows + code->constant_rows + code->temporary_rows,
                       MALI_MAX_GP_ROWS);
    code_map_add_limit(limits, "attributes", compiled->attribute_count, MALI_MAX_ATTRIBUTES);
    code_map_add_limit(limits, "varyings", compiled->varying_count, MALI_MAX_VARYINGS);

    gp_instr *instrs = ARENA_ARRAY(&ctx->memory, gp_instr, count);
    for (uint32_t at = 0; at < count; at++)
        gp_decode(code->words + at * GP_INSTR_WORDS, &instrs[at]);
    const uint64_t *live = find_gp_liveness(&ctx->memory, instrs, count);
    fact *list = fact_add_list(stage, "instructions");
    for (uint32_t at = 0; at < count; at++) {
        fact *record = fact_add_record(list, NULL);
        fact_add_integer(record, "live_lanes", count_bits(live[at + 1]));
        fact *operations = fact_add_list(record, "operations");
        buffer text = {.memory = &ctx->memory};
        gp_print_instr(&instrs[at], &text);
        const char *rest = buffer_string(&text);
        for (const char *item; (item = take_item(&ctx->memory, &rest, ';'));)
            add_gp_operation(operations, ctx, item, &code->origins[at]);
    }
}

static void add_pp_instr(fact *record, context *ctx, const pp_instr *instr,
                         const mali_origins *origins)
{
    fact_add_integer(record, "live_lanes", origins->live_lanes);
    fact_add_bool(record, "spills", pp_has(instr, PP_STORE));
    fact_add_bool(record, "fills", pp_has(instr, PP_LOAD) && instr->load.from_stack);
    fact *operations = fact_add_list(record, "operations");
    buffer text = {.memory = &ctx->memory};
    pp_print_instr(instr, "", &text);
    const char *rest = buffer_string(&text);
    for (unsigned fields = instr->fields; fields; fields &= fields - 1) {
        pp_field field = lowest_bit(fields);
        const char *item = take_item(&ctx->memory, &rest, '\n') + strlen(pp_field_name(field));
        code_map_add_operation(operations, ctx, pp_field_name(field), item + strspn(item, " "),
                               field < COUNT_OF(origins->locs) ? origins->locs[field] : NO_LOC);
    }
    const char *flags = take_item(&ctx->memory, &rest, '\n');
    if (flags)
        code_map_add_operation(operations, ctx, "", flags, NO_LOC);
}

static void add_fragment(fact *stage, const mali_program *compiled)
{
    context *ctx = compiled->linked->ctx;
    const mali_pp_code *code = compiled->pp;
    static const char *const units[] = {"varying", "sampler", "load",    "vmul",  "smul",
                                        "vadd",    "sadd",    "combine", "store", "branch"};
    add_units(stage, units, COUNT_OF(units));
    fact_add_integer(stage, "register_lanes", 4 * PP_REGISTER_COUNT);
    fact *limits = fact_add_list(stage, "limits");
    code_map_add_limit(limits, "registers", code->statistics.registers, PP_REGISTER_COUNT);
    code_map_add_limit(limits, "rows of uniforms", compiled->pp_uniform_rows, MALI_MAX_PP_ROWS);
    code_map_add_limit(limits, "samplers", compiled->sampler_count, MALI_MAX_SAMPLERS);
    code_map_add_limit(limits, "varyings", compiled->varying_count, MALI_MAX_VARYINGS);

    pp_program decoded = pp_decode_program(&ctx->memory, code->words, code->word_count);
    fact *list = fact_add_list(stage, "instructions");
    for (uint32_t at = 0; at < decoded.instrs.count; at++)
        add_pp_instr(fact_add_record(list, NULL), ctx, &decoded.instrs.items[at],
                     &code->origins[at]);
}

void mali_map_code(const mali_program *compiled, fact *reflection)
{
    fact *record = code_map_begin(compiled->linked->ctx, reflection);
    if (compiled->gp)
        add_vertex(fact_add_record(record, "vertex"), compiled);
    if (compiled->pp)
        add_fragment(fact_add_record(record, "fragment"), compiled);
}
