/* Locals, tables, shared variables and loose uniforms. Each is a row of scalars of one word or two.
 * A run-time index is clamped, so that it reaches nothing outside its array. */
#include "target/amd/llvm/writer.h"

enum {
    MAX_LOCAL_WORDS = 24576 /* a lane has under 128 KiB of scratch memory, and spills need some */
};

static void trace(writer *w, const ir_instr *ref, variable_access *access)
{
    if (ref->op != OP_deref) {
        access->variable = ref->ref.variable;
        access->flags = access->variable->qualifiers.flags;
        return;
    }

    const ir_instr *parent = ref->sources[0].def;
    const ir_type *whole = parent->ref.type;
    ir_value index = ref->sources[1];
    trace(w, parent, access);
    if (parent->op == OP_variable && ir_is_per_vertex(w->stage->shader, access->variable)) {
        access->vertex = index;
    } else if (!ir_is_constant(index)) {
        VEC_PUSH(w->memory, &access->indexed, ref);
    } else {
        uint32_t part = (uint32_t)MIN(ir_constant_bits(index, 0), whole->length - 1);
        access->scalar += ir_part_first_scalar(whole, part);
        access->flags |= whole->base == IR_STRUCT ? whole->members[part].qualifiers.flags : 0;
    }
}

variable_access trace_access(writer *w, const ir_instr *ref)
{
    variable_access access = {0};
    trace(w, ref, &access);
    return access;
}

term clamped_index(writer *w, const ir_instr *deref)
{
    uint32_t length = deref->sources[0].def->ref.type->length;
    term index = integer_of(w, deref->sources[1], 0);
    return length > 0 ? ll_at_most(w, index, length - 1) : index;
}

term lds_pointer(writer *w, term word)
{
    return ll_instruction(w, "getelementptr inbounds i32, " LDS_POINTER " @lds, i32 %s", word);
}

static term local_name(writer *w, const ir_shader *shader, const ir_variable *local)
{
    return ll_text(w, "%%%s.local%u", ir_stage_extension(shader->stage), local->id);
}

/* Only large arrays are left, which go to scratch memory. */
void declare_locals(writer *w)
{
    const amd_stage_plan *stages[] = {w->launch->first, w->launch->main};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        const ir_shader *shader = stages[i] ? stages[i]->shader : NULL;
        uint64_t total_words = 0;
        for (uint32_t k = 0; shader && k < shader->entry->locals.count; k++) {
            const ir_variable *local = shader->entry->locals.items[k];
            if (!stages[i]->variables[local->id].is_used ||
                stages[i]->variables[local->id].is_table)
                continue;
            uint64_t words = (uint64_t)local->type->scalars * amd_scalar_words(local->type);
            total_words += words;
            if (total_words > MAX_LOCAL_WORDS)
                AMD_REFUSE(w->ctx, local->loc,
                           "with '%s', indexed arrays need %llu bytes; the limit is %d",
                           local->name, (unsigned long long)total_words * 4, MAX_LOCAL_WORDS * 4);
            ll_statement(w, "%s = alloca [%u x i32], align 4, addrspace(5)",
                         local_name(w, shader, local), (uint32_t)words);
        }
    }
    if (w->binary->hardware == AMD_GS) {
        ll_statement(w, "%%emitted = alloca i32, align 4, addrspace(5)");
        ll_statement(w, "store i32 0, ptr addrspace(5) %%emitted");
    }
}

/* They are in the section of the code, after it. */
void define_tables(const amd_stage_plan *stage, buffer *out)
{
    if (stage->tables.count == 0)
        return;
    buffer_printf(out, "@%s_tables = internal addrspace(4) constant [%u x i32] [",
                  ir_stage_extension(stage->shader->stage), stage->tables.count);
    for (uint32_t i = 0; i < stage->tables.count; i++)
        buffer_printf(out, "%si32 %u", i > 0 ? ", " : "", stage->tables.items[i]);
    buffer_puts(out, "], section \".text\", align 4\n\n");
}

/* LLVM's own way to their address needs a relocation. The assembler can settle their distance. */
void find_tables(writer *w)
{
    if (w->stage->tables.count == 0)
        return;
    term both = ll_instruction(
        w, "call {i64, i32} asm \"s_getpc_b64 $0\\0As_mov_b32 $1, %s_tables-.\", \"=s,=s\"()",
        ir_stage_extension(w->stage->shader->stage));
    term origin = ll_instruction(w, "extractvalue {i64, i32} %s, 0", both);
    term distance = ll_instruction(w, "extractvalue {i64, i32} %s, 1", both);
    w->tables =
        ll_instruction(w, "getelementptr i8, " CONSTANT_POINTER " %s, i32 %s",
                       ll_instruction(w, "inttoptr i64 %s to " CONSTANT_POINTER, origin), distance);
}

typedef struct row {
    const char *pointer_type;
    term start; /* the pointer to the first word that is reached */
    uint32_t scalar_words;
} row;

static term word_pointer(writer *w, row at, unsigned word)
{
    if (word == 0)
        return at.start;
    return ll_instruction(w, "getelementptr inbounds i32, %s %s, i32 %u", at.pointer_type, at.start,
                          word);
}

static void load_row(writer *w, const ir_instr *instr, row at)
{
    ir_kind kind = (ir_kind)instr->kind;
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        term words[2] = {0};
        for (unsigned i = 0; i < (ir_kind_bits(kind) == 64 ? 2U : 1U); i++)
            words[i] = freeze(w, "i32",
                              ll_instruction(w, "load i32, %s %s, align 4", at.pointer_type,
                                             word_pointer(w, at, lane * at.scalar_words + i)));
        w->values[instr->id][lane] = join_words(w, kind, words);
    }
}

static void store_row(writer *w, const ir_instr *instr, row at)
{
    ir_value value = instr->sources[1];
    FOR_EACH_BIT(lane, instr->immediate) {
        term words[2];
        unsigned count = split_words(w, ir_kind_of(value), false, lane_of(w, value, lane), words);
        for (unsigned i = 0; i < count; i++)
            ll_statement(w, "store i32 %s, %s %s, align 4", words[i], at.pointer_type,
                         word_pointer(w, at, lane * at.scalar_words + i));
    }
}

void write_variable_access(writer *w, const ir_instr *instr)
{
    const ir_instr *ref = instr->sources[0].def;
    if (instr->op == OP_array_length) {
        w->values[instr->id][0] = ll_number(w, ref->ref.type->length);
        return;
    }

    variable_access access = trace_access(w, ref);
    const ir_variable *variable = access.variable;
    bool is_table = w->stage->variables[variable->id].is_table;
    if (is_table && instr->op == OP_store)
        return;
    uint32_t scalar_words = amd_scalar_words(variable->type);
    term word = NULL;
    for (uint32_t i = 0; i < access.indexed.count; i++) {
        const ir_instr *deref = access.indexed.items[i];
        word = ll_add(
            w, word, ll_scale(w, clamped_index(w, deref), deref->ref.type->scalars * scalar_words));
    }
    word = ll_add(w, word,
                  ll_number(w, w->stage->variables[variable->id].offset_bytes / 4 +
                                   access.scalar * scalar_words));

    row at = {LDS_POINTER, NULL, scalar_words};
    if (variable->mode == IR_MODE_UNIFORM && instr->op == OP_load) {
        write_loose_load(w, instr, ll_scale(w, word, 4), 4 * scalar_words);
        return;
    }
    if (variable->mode == IR_MODE_SHARED) {
        at.start = lds_pointer(w, word);
    } else if (variable->mode == IR_MODE_LOCAL) {
        term first = is_table ? w->tables : local_name(w, w->stage->shader, variable);
        at.pointer_type = is_table ? CONSTANT_POINTER : "ptr addrspace(5)";
        at.start = ll_instruction(w, "getelementptr inbounds i32, %s %s, i32 %s", at.pointer_type,
                                  first, word);
    } else {
        REFUSE_HERE(w, "the AMD target cannot reach '%s' in this way", variable->name);
    }

    if (instr->op == OP_load)
        load_row(w, instr, at);
    else if (instr->op == OP_store)
        store_row(w, instr, at);
    else
        w->values[instr->id][0] = write_pointer_atomic(w, instr, at.pointer_type, at.start);
}
