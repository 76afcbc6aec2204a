/* Optimisation across two stages. The reader first takes what needs no varying: lanes that are
 * constant or never written, and vectors that repeat another. The writer then drops each lane that
 * is left unread. */
#include "ir/rewrite.h"
#include "ir/usage.h"
#include "link/link.h"
#include "link/symbols.h"

/* One vector of an output. Where there are several vertices, it stands for that of each. */
typedef struct output_vector {
    ir_value lanes[IR_MAX_LANES]; /* the one value that is stored, or none yet */
    uint8_t varied;               /* the lanes that have no one value */
    uint8_t needed;               /* by the reader */
    bool is_kept;                 /* whole, for something else */
} output_vector;

/* What a load of one vector of an input becomes. */
typedef struct input_vector {
    ir_variable *variable; /* the vector to load, perhaps another */
    uint32_t vector;
    uint8_t swizzle;
    uint8_t constant_mask;
    ir_value constants[IR_MAX_LANES]; /* the writer's; absent for a lane that it never writes */
    bool is_changed;
} input_vector;

typedef struct varying_optimizer {
    arena *scratch;
    ir_shader *producer;
    ir_shader *consumer;
    ir_usage own_reads; /* by the producer, of its outputs */
    ir_usage reads;
    output_vector **outputs; /* both by variable id, then by vector */
    input_vector **inputs;
    map carriers; /* from a stored lane to the first input lane with its value: see carrier_key() */
    VEC(const input_vector *) kept;
    bool changes_inputs;
} varying_optimizer;

static uint32_t vectors_per_vertex(const ir_shader *shader, const ir_variable *variable)
{
    return ir_vertex_type(shader, variable)->vectors;
}

static output_vector *output_at(varying_optimizer *o, const ir_variable *variable, uint32_t vector)
{
    uint32_t count = vectors_per_vertex(o->producer, variable);
    if (!o->outputs[variable->id])
        o->outputs[variable->id] = ARENA_ARRAY(o->scratch, output_vector, count);
    return &o->outputs[variable->id][vector % count];
}

/* Over all vertices. */
static ir_vector_usage usage_at(const ir_shader *shader, ir_usage usage,
                                const ir_variable *variable, uint32_t vector)
{
    ir_vector_usage all = {0};
    uint32_t step = vectors_per_vertex(shader, variable);
    for (; vector < variable->type->vectors; vector += step) {
        ir_vector_usage one = ir_usage_of(usage, variable, vector);
        all.read |= one.read;
        all.sampled |= one.sampled;
        all.is_indexed |= one.is_indexed;
        all.is_referenced |= one.is_referenced;
    }
    return all;
}

static bool stores_output(const ir_instr *instr)
{
    return instr->op == OP_store && instr->sources[0].def->ref.mode == IR_MODE_OUTPUT;
}

/* `runs_once` says that a value stored here is the same wherever it is stored. */
static void record_store(varying_optimizer *o, const ir_instr *store, bool runs_once)
{
    ir_path path = ir_trace(store->sources[0].def);
    ir_value value = store->sources[1];
    bool is_plain = !path.is_indexed && (runs_once || ir_is_constant(value));
    for (uint32_t i = 0; i < path.span_count; i++) {
        output_vector *output = output_at(o, path.variable, path.span_first + i);
        for (unsigned lane = 0; lane < value.lanes; lane++) {
            ir_value stored = ir_lane(value, lane);
            if (stored.def->op == OP_vec && ir_is_constant(stored.def->sources[stored.swizzle]))
                stored = stored.def->sources[stored.swizzle];
            if (!(store->immediate & BIT(lane)) || stored.def->op == OP_undef)
                continue;
            if (!is_plain ||
                (output->lanes[lane].def && !ir_same_value(output->lanes[lane], stored)))
                output->varied |= (uint8_t)BIT(lane);
            output->lanes[lane] = stored;
        }
    }
}

static void record_stores(varying_optimizer *o)
{
    bool has_one_vertex =
        o->producer->stage == IR_STAGE_VERTEX || o->producer->stage == IR_STAGE_TESS_EVALUATION;
    uint32_t depth = 0;
    IR_FOR_EACH(instr, o->producer->entry) {
        if (instr->op == OP_if || instr->op == OP_loop)
            depth++;
        else if (instr->op == OP_end_if || instr->op == OP_end_loop)
            depth--;
        else if (stores_output(instr))
            record_store(o, instr, depth == 0 && has_one_vertex);
    }
}

/* Whether it passes from the writer to the reader untouched, and to nothing else. */
static bool is_ordinary(const program_symbol *symbol)
{
    ir_builtin builtin = symbol_builtin(symbol);
    return builtin == IR_BUILTIN_NONE || builtin == IR_BUILTIN_TEX_COORD ||
           builtin == IR_BUILTIN_FOG_COORD;
}

static bool is_front_color(ir_builtin builtin)
{
    return builtin == IR_BUILTIN_COLOR || builtin == IR_BUILTIN_SECONDARY_COLOR;
}

static bool is_back_color(ir_builtin builtin)
{
    return builtin == IR_BUILTIN_BACK_COLOR || builtin == IR_BUILTIN_BACK_SECONDARY_COLOR;
}

static ir_builtin other_side(ir_builtin color)
{
    int distance = IR_BUILTIN_BACK_COLOR - IR_BUILTIN_COLOR;
    return (ir_builtin)((int)color + (is_back_color(color) ? -distance : distance));
}

/* The lanes that the reader can do without. Draw state may still clamp a colour, or choose the
 * other side's. */
static unsigned constant_lanes(const varying_optimizer *o, const program_symbol *symbol,
                               const output_vector *output)
{
    ir_builtin builtin = symbol_builtin(symbol);
    bool is_color = is_front_color(builtin) && o->consumer->stage == IR_STAGE_FRAGMENT &&
                    !ir_find_builtin(o->producer, IR_MODE_OUTPUT, other_side(builtin));
    if (!is_color && !is_ordinary(symbol))
        return 0;

    unsigned mask = 0;
    for (unsigned lane = 0; lane < IR_MAX_LANES; lane++) {
        ir_value value = output->lanes[lane];
        if (value.def && !ir_is_constant(value))
            continue;
        double number = value.def && is_color ? ir_constant_float(value, 0) : 0;
        if (number >= 0 && number <= 1)
            mask |= BIT(lane);
    }
    return mask & ~(unsigned)output->varied;
}

static uint64_t carrier_key(const program_symbol *symbol, ir_value stored)
{
    uint32_t flags = symbol->flags & INTERPOLATION_FLAGS;
    return (uint64_t)flags << 40 | (uint64_t)stored.def->id << 2 | stored.swizzle;
}

/* Points `input` at an earlier vector that carries all of `lanes`, if there is one. A texture's
 * coordinates stay in their lanes, where the sampler can take them. */
static bool find_carrier(varying_optimizer *o, const program_symbol *symbol,
                         const output_vector *output, unsigned lanes, bool is_sampled,
                         input_vector *input)
{
    const input_vector *found = NULL;
    unsigned swizzle = 0;
    FOR_EACH_BIT(lane, lanes) {
        uint32_t carrier = map_get(&o->carriers, carrier_key(symbol, output->lanes[lane]));
        if (carrier == MAP_ABSENT || (found && found != o->kept.items[carrier / 4]) ||
            (is_sampled && carrier % 4 != lane))
            return false;
        /* The unread lanes repeat the first, so that they bring no other lane to life. */
        if (!found)
            swizzle = carrier % 4 * IR_SWIZZLE(1, 1, 1, 1);
        found = o->kept.items[carrier / 4];
        swizzle = (swizzle & ~(3U << 2 * lane)) | carrier % 4 << 2 * lane;
    }
    if (!found)
        return false;
    input->variable = found->variable;
    input->vector = found->vector;
    input->swizzle = (uint8_t)swizzle;
    return true;
}

static void offer_carrier(varying_optimizer *o, const program_symbol *symbol,
                          const output_vector *output, unsigned lanes, const input_vector *input)
{
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = lowest_bit(lanes);
        uint32_t *carrier =
            map_insert(o->scratch, &o->carriers, carrier_key(symbol, output->lanes[lane]));
        if (*carrier == MAP_ABSENT)
            *carrier = o->kept.count * 4 + lane;
    }
    VEC_PUSH(o->scratch, &o->kept, input);
}

/* Settles one vector of a varying, and returns the lanes that must still be passed. */
static unsigned plan_vector(varying_optimizer *o, const program_symbol *symbol,
                            const output_vector *output, ir_variable *variable, uint32_t vector)
{
    ir_vector_usage usage = usage_at(o->consumer, o->reads, variable, vector);
    unsigned read = usage.read & ir_lane_mask(ir_type_without_arrays(symbol->type)->lanes);
    if (!read || usage.is_indexed || usage.is_referenced)
        return read;

    if (!o->inputs[variable->id])
        o->inputs[variable->id] =
            ARENA_ARRAY(o->scratch, input_vector, vectors_per_vertex(o->consumer, variable));
    input_vector *input = &o->inputs[variable->id][vector];
    *input = (input_vector){.variable = variable, .vector = vector, .swizzle = IR_IDENTITY};
    memcpy(input->constants, output->lanes, sizeof input->constants);

    /* Coordinates that are put together in the reader lose precision on some chips. */
    unsigned constant = constant_lanes(o, symbol, output) & read;
    if (usage.sampled & ~constant)
        constant &= ~(unsigned)usage.sampled;
    input->constant_mask = (uint8_t)constant;
    input->is_changed = constant != 0;
    o->changes_inputs |= input->is_changed;

    unsigned passed = read & ~constant;
    bool may_merge = o->consumer->stage == IR_STAGE_FRAGMENT && is_ordinary(symbol) &&
                     !(passed & (output->varied | constant_lanes(o, symbol, output)));
    if (may_merge && find_carrier(o, symbol, output, passed, usage.sampled != 0, input)) {
        input->is_changed = o->changes_inputs = true;
        return 0;
    }
    if (may_merge)
        offer_carrier(o, symbol, output, passed, input);
    return passed;
}

/* Whether something other than the next shader may look at an output. */
static bool has_other_reader(const varying_optimizer *o, const program_symbol *symbol,
                             const ir_variable *variable)
{
    ir_builtin builtin = symbol_builtin(symbol);
    if (ir_has_layout(symbol->qualifiers, IR_LAYOUT_XFB_OFFSET) ||
        ir_has_layout(&variable->qualifiers, IR_LAYOUT_XFB_OFFSET))
        return true;
    if (is_back_color(builtin) && o->consumer->stage == IR_STAGE_FRAGMENT) {
        const ir_variable *front = ir_find_builtin(o->consumer, IR_MODE_INPUT, other_side(builtin));
        return ir_usage_of(o->reads, front, 0).read != 0;
    }
    return !is_ordinary(symbol) && !is_front_color(builtin);
}

static void plan_symbol(varying_optimizer *o, program_symbol *symbol)
{
    const symbol_place *from = varying_place(symbol, o->producer->stage, IR_MODE_OUTPUT);
    const symbol_place *to = varying_place(symbol, o->consumer->stage, IR_MODE_INPUT);
    const output_vector unwritten = {0};
    for (uint32_t i = 0; i < symbol->type->vectors; i++) {
        output_vector *output = from ? output_at(o, from->variable, from->first_vector + i) : NULL;
        unsigned passed = to ? plan_vector(o, symbol, output ? output : &unwritten, to->variable,
                                           to->first_vector + i)
                             : 0;
        if (output)
            output->needed = (uint8_t)passed;
    }

    /* The writer's array may be longer than the varying. */
    if (from && has_other_reader(o, symbol, from->variable)) {
        bool is_whole = symbol->qualifiers == &from->variable->qualifiers;
        uint32_t first = is_whole ? 0 : from->first_vector;
        uint32_t end = vectors_per_vertex(o->producer, from->variable);
        for (uint32_t i = first; i < end; i++)
            output_at(o, from->variable, i)->is_kept = true;
    }
}

static ir_value import_constant(ir_builder *b, ir_kind kind, ir_value constant)
{
    uint64_t bits = constant.def ? ir_constant_bits(constant, 0) : 0;
    return ir_constant(b->shader, kind, 1, &bits);
}

static ir_value rebuild_load(ir_builder *b, const ir_instr *load, const input_vector *input)
{
    ir_value ref = load->sources[0];
    if (b->shader->stage == IR_STAGE_FRAGMENT)
        ref = ir_deref_vector(b, input->variable, input->vector);
    ir_value loaded = ir_load(b, ref);

    ir_value lanes[IR_MAX_LANES];
    for (unsigned lane = 0; lane < load->lanes; lane++) {
        unsigned from = MIN((unsigned)input->swizzle >> 2 * lane & 3, loaded.lanes - 1U);
        lanes[lane] = input->constant_mask & BIT(lane)
                          ? import_constant(b, (ir_kind)load->kind, input->constants[lane])
                          : ir_lane(loaded, from);
    }
    return ir_vec(b, lanes, load->lanes);
}

static bool rewrite_load(ir_builder *b, ir_instr *instr, void *data)
{
    const varying_optimizer *o = data;
    if (instr->sources[0].def->ref.mode != IR_MODE_INPUT)
        return false;

    ir_path path = ir_trace(instr->sources[0].def);
    const input_vector *vectors = o->inputs[path.variable->id];
    if (!vectors || path.is_indexed)
        return false;
    const input_vector *input =
        &vectors[path.vector % vectors_per_vertex(b->shader, path.variable)];
    return input->is_changed && ir_rewrite_to(b, instr, rebuild_load(b, instr, input));
}

static bool trim_store(ir_builder *b, ir_instr *instr, void *data)
{
    varying_optimizer *o = data;
    if (!stores_output(instr))
        return false;

    ir_path path = ir_trace(instr->sources[0].def);
    uint32_t per_vertex = vectors_per_vertex(b->shader, path.variable);
    uint32_t needed = 0;
    for (uint32_t i = 0; i < MIN(path.span_count, per_vertex); i++) {
        uint32_t vector = (path.span_first + i) % per_vertex;
        const output_vector *output = output_at(o, path.variable, vector);
        needed |= output->is_kept ? instr->immediate : output->needed;
        needed |= usage_at(b->shader, o->own_reads, path.variable, vector).read;
    }
    if (!(instr->immediate & ~needed))
        return false;
    instr->immediate &= needed;
    if (!instr->immediate)
        ir_remove(b->function, instr);
    return true;
}

unsigned link_optimize_varyings(program *linked, ir_stage producer, ir_stage consumer)
{
    arena *scratch = &linked->ctx->scratch;
    arena_mark mark = arena_save(scratch);
    varying_optimizer o = {.scratch = scratch,
                           .producer = linked->stages[producer],
                           .consumer = linked->stages[consumer]};
    o.own_reads = ir_find_usage(scratch, o.producer, BIT(IR_MODE_OUTPUT));
    o.reads = ir_find_usage(scratch, o.consumer, BIT(IR_MODE_INPUT));
    o.outputs = ARENA_ARRAY(scratch, output_vector *, o.producer->variable_count);
    o.inputs = ARENA_ARRAY(scratch, input_vector *, o.consumer->variable_count);

    record_stores(&o);
    for (uint32_t i = 0; i < linked->varyings.count; i++)
        plan_symbol(&o, &linked->varyings.items[i]);

    unsigned changed_stages = 0;
    if (o.changes_inputs && ir_rewrite_ops(o.consumer, IR_OPS(OP_load), rewrite_load, &o)) {
        o.consumer->entry->valid_analyses = 0;
        changed_stages |= BIT(consumer);
    }
    if (ir_rewrite_ops(o.producer, IR_OPS(OP_store), trim_store, &o)) {
        o.producer->entry->valid_analyses = 0;
        changed_stages |= BIT(producer);
    }
    arena_restore(scratch, mark);
    return changed_stages;
}
