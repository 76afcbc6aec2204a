#include "run/preview/blame.h"

#include "run/mali/value.h"
#include "run/preview/scene.h"

#include <stdio.h>

#define LARGE_VALUE 32.0F /* from here, a step of fp16 is a visible part of a turn or a colour */
#define HASH_GAIN 100.0   /* what a hash multiplies its sine by, at least */
#define CANCELLED_RATIO 16.0F /* a difference this much smaller than its terms has lost 4 bits */

enum {
    MOST_TRIED_ALONE = 200 /* of a line's operations, which unrolling repeats */
};

/* What lies before and after an instruction in the flow of data, at the pixels in hand. */
typedef struct lineage {
    bool from_frag_coord;
    bool to_coordinate;
    bool to_cancellation;
    const ir_instr *to_hash;       /* the multiplication that magnifies the sine */
    const ir_instr *large_uniform; /* the load that makes it large */
    float magnitude;               /* the largest that it was seen to be */
} lineage;

typedef struct suspect_line {
    source_loc start;
    VEC(const ir_instr *) instrs;
} suspect_line;

/* What the rounding of one experiment did. */
typedef struct damage {
    float overflowed; /* each is 0 if there was none */
    float underflowed;
    float coarsest; /* the value with the largest error */
    float largest_error;
} damage;

struct detective {
    arena *memory;
    const ir_shader *shader;
    lineage *lineages;      /* by id */
    uint32_t *line_numbers; /* by id: the position in `lines` */
    VEC(suspect_line) lines;

    /* The experiment in progress. */
    machine *host;
    const raster_primitive *primitive;
    const raster_quad *quad;
    fragment_result exact[QUAD_PIXELS];
    uint32_t line;
    const ir_instr *only; /* null: all of the line */
    damage seen;
    float largest_term;
};

static const ir_variable *loaded_variable(const ir_instr *instr)
{
    return instr->op == OP_load ? instr->sources[0].def->ref.variable : NULL;
}

static bool magnifies_sine(const ir_instr *instr)
{
    for (unsigned i = 0; instr->op == OP_fmul && i < 2; i++) {
        ir_op op = instr->sources[i].def->op;
        ir_value gain = instr->sources[1 - i];
        if ((op == OP_fsin || op == OP_fcos) && ir_is_constant(gain) &&
            fabs(ir_constant_float(gain, 0)) >= HASH_GAIN)
            return true;
    }
    return false;
}

/* What a source flows into: the instruction, or the phi that an edge carries it to. Null at a
 * lookup, whose result is a new start. */
static const ir_instr *receiver(const ir_instr *instr, uint32_t source)
{
    if (ir_has(instr, IR_OP_EDGE))
        return ir_edge_join(instr)->phis.items[source];
    return ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE ? NULL : instr;
}

/* Whether a source is what makes an operation's result large: no other that varies is larger, and
 * it does not divide. */
static bool dominates(const detective *self, const ir_instr *instr, uint32_t source)
{
    if (ir_has(instr, IR_OP_EDGE))
        return true;
    if (instr->op == OP_fdiv || instr->op == OP_frcp)
        return instr->op == OP_fdiv && source == 0;
    float own = self->lineages[instr->sources[source].def->id].magnitude;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        if (!ir_is_constant(instr->sources[i]) &&
            self->lineages[instr->sources[i].def->id].magnitude > own)
            return false;
    }
    return true;
}

static void trace_forwards(const detective *self, const ir_instr *instr)
{
    const ir_variable *variable = loaded_variable(instr);
    lineage *own = &self->lineages[instr->id];
    own->from_frag_coord |= variable && variable->qualifiers.builtin == IR_BUILTIN_FRAG_COORD;
    if (own->magnitude >= LARGE_VALUE && variable && variable->mode == IR_MODE_UNIFORM)
        own->large_uniform = instr;

    for (uint32_t i = 0; i < instr->source_count; i++) {
        const ir_instr *to = receiver(instr, i);
        const lineage *from = &self->lineages[instr->sources[i].def->id];
        if (!to || ir_has(instr->sources[i].def, IR_OP_FLOATS))
            continue;
        self->lineages[to->id].from_frag_coord |= from->from_frag_coord;
        if (from->large_uniform && dominates(self, instr, i))
            self->lineages[to->id].large_uniform = from->large_uniform;
    }
}

static void trace_backwards(const detective *self, const ir_instr *instr)
{
    if (magnifies_sine(instr))
        self->lineages[instr->id].to_hash = instr;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const ir_instr *to = receiver(instr, i);
        lineage *from = &self->lineages[instr->sources[i].def->id];
        from->to_coordinate |= !to || self->lineages[to->id].to_coordinate;
        from->to_cancellation |= to && self->lineages[to->id].to_cancellation;
        /* No operation sees a load that only goes into a vector or a phi. */
        if (to && (to->op == OP_vec || to->op == OP_phi) && from->magnitude == 0)
            from->magnitude = self->lineages[to->id].magnitude;
        if (to && self->lineages[to->id].to_hash)
            from->to_hash = self->lineages[to->id].to_hash;
    }
}

/* The second round carries what the first brought to the heads of loops. */
static void trace(const detective *self)
{
    for (unsigned round = 0; round < 2; round++) {
        IR_FOR_EACH_REVERSE(instr, self->shader->entry)
            trace_backwards(self, instr);
        IR_FOR_EACH(instr, self->shader->entry)
            trace_forwards(self, instr);
    }
}

static source_loc line_start(const detective *self, source_loc loc)
{
    source_place place = source_locate(self->shader->ctx, loc);
    return place.line_text ? place.file->start + (source_loc)(place.line_text - place.file->bytes)
                           : NO_LOC;
}

detective *detective_new(arena *memory, const ir_shader *shader)
{
    detective *self = ARENA_NEW(memory, detective);
    self->memory = memory;
    self->shader = shader;
    self->lineages = ARENA_ARRAY(memory, lineage, shader->entry->id_count);
    self->line_numbers = ARENA_ARRAY(memory, uint32_t, shader->entry->id_count);

    map numbers = {0};
    IR_FOR_EACH(instr, shader->entry) {
        if (!is_evaluated(instr))
            continue;
        source_loc start = line_start(self, instr->loc);
        uint32_t *number = map_insert(memory, &numbers, start);
        if (*number == MAP_ABSENT) {
            *number = self->lines.count;
            VEC_PUSH(memory, &self->lines, (suspect_line){.start = start});
        }
        self->line_numbers[instr->id] = *number;
        VEC_PUSH(memory, &self->lines.items[*number].instrs, instr);
    }
    return self;
}

static bool wants_all(void *data, const ir_instr *instr)
{
    (void)data;
    (void)instr;
    return true;
}

/* Changes nothing, but notes how large values are, and which operations cancel. */
static float watch(void *data, const ir_instr *instr, int source, float value)
{
    detective *self = data;
    lineage *seen =
        &self->lineages[source == FILTERED_RESULT ? instr->id : instr->sources[source].def->id];
    seen->magnitude = fmaxf(seen->magnitude, fabsf(value));
    if (source != FILTERED_RESULT)
        self->largest_term = source == 0 ? fabsf(value) : fmaxf(self->largest_term, fabsf(value));
    else if (instr->op == OP_fadd || instr->op == OP_ffract || instr->op == OP_fmod)
        seen->to_cancellation |= fabsf(value) * CANCELLED_RATIO < self->largest_term;
    return value;
}

static bool is_suspect(void *data, const ir_instr *instr)
{
    const detective *self = data;
    return self->only ? instr == self->only : self->line_numbers[instr->id] == self->line;
}

static bool only_chooses(const ir_instr *instr)
{
    return instr->op == OP_fmin || instr->op == OP_fmax || instr->op == OP_select ||
           instr->op == OP_fneg || instr->op == OP_fabs || instr->op == OP_fsat;
}

/* An operation answers for a result that it computes, and for sources that no other has rounded. */
static float narrow(void *data, const ir_instr *instr, int source, float value)
{
    detective *self = data;
    if (source != FILTERED_RESULT) {
        const ir_instr *def = instr->sources[source].def;
        if (is_evaluated(def) || def->op == OP_phi || def->op == OP_vec)
            return value;
    } else if (only_chooses(instr)) {
        return value;
    }

    float rounded = round_to_half(value);
    damage *seen = &self->seen;
    if (isinf(rounded) && isfinite(value)) {
        seen->overflowed = fmaxf(seen->overflowed, fabsf(value));
    } else if (fabsf(rounded - value) > seen->largest_error) {
        seen->largest_error = fabsf(rounded - value);
        seen->coarsest = fabsf(value);
    }
    if (rounded == 0 && value != 0)
        seen->underflowed = fmaxf(seen->underflowed, fabsf(value));
    return rounded;
}

static float difference(const fragment_result *a, const fragment_result *b)
{
    if (a->is_discarded || b->is_discarded)
        return a->is_discarded == b->is_discarded ? 0 : 1;
    float largest = 0;
    for (unsigned i = 0; i < 4 && (a->color_mask & 1); i++)
        largest = fmaxf(largest, fabsf(saturate(a->colors[0].f[i]) - saturate(b->colors[0].f[i])));
    return largest;
}

/* Returns the largest error that it causes in a covered pixel. */
static float experiment(detective *self, const ir_instr *only)
{
    fragment_result results[QUAD_PIXELS];
    self->only = only;
    self->seen = (damage){0};
    ir_shade_filtered(self->host, &(float_filter){is_suspect, narrow, self}, self->primitive,
                      self->quad, results);

    float error = 0;
    for (unsigned rest = self->quad->coverage; rest; rest &= rest - 1)
        error =
            fmaxf(error, difference(&self->exact[lowest_bit(rest)], &results[lowest_bit(rest)]));
    return error;
}

static fault_kind classify(const ir_instr *instr, const lineage *own, damage seen)
{
    if (seen.overflowed > 0) {
        bool is_square =
            instr->op == OP_fdot && ir_same_value(instr->sources[0], instr->sources[1]);
        return is_square ? FAULT_LONG_VECTOR : FAULT_OVERFLOW;
    }
    if (own->to_hash)
        return FAULT_HASH;
    if (seen.underflowed > 0 && !own->to_coordinate && instr->op != OP_fadd)
        return FAULT_UNDERFLOW;
    /* A coordinate times the size of its texture is large too, but the size is not at fault. */
    if (own->large_uniform && seen.coarsest >= LARGE_VALUE &&
        !name_suggests(loaded_variable(own->large_uniform)->name, SIZE_WORDS))
        return FAULT_LARGE_UNIFORM;
    if (own->from_frag_coord)
        return FAULT_FRAG_COORD;
    if (own->to_coordinate)
        return FAULT_COORDINATE;
    return own->to_cancellation ? FAULT_CANCELLATION : FAULT_ROUNDING;
}

static finding describe(const detective *self, const ir_instr *instr, damage seen)
{
    const lineage *own = &self->lineages[instr->id];
    finding found = {.kind = classify(instr, own, seen), .value = seen.coarsest};
    if (found.kind <= FAULT_UNDERFLOW)
        found.value = found.kind == FAULT_UNDERFLOW ? seen.underflowed : seen.overflowed;
    if (found.kind == FAULT_LARGE_UNIFORM)
        snprintf(found.subject, sizeof found.subject, "%s",
                 loaded_variable(own->large_uniform)->name);

    /* A hash magnifies every rounding before it, and is the one thing to change. */
    source_loc loc = found.kind == FAULT_HASH ? own->to_hash->loc : instr->loc;
    source_place place = source_locate(self->shader->ctx, loc);
    found.line_start = line_start(self, loc);
    if (found.line_start != NO_LOC) {
        found.line = place.line;
        found.offset = loc - found.line_start;
        snprintf(found.path, sizeof found.path, "%s", place.path);
        snprintf(found.line_text, sizeof found.line_text, "%.*s", (int)place.line_bytes,
                 place.line_text);
    }
    return found;
}

void merge_finding(arena *memory, finding_list *list, const finding *added, bool joins_kinds)
{
    for (uint32_t i = 0; i < list->count; i++) {
        finding *known = &list->items[i];
        if (known->line_start != added->line_start || (known->kind != added->kind && !joins_kinds))
            continue;
        known->spoiled += added->spoiled;
        known->harm += added->harm;
        if (known->kind == added->kind && known->offset == added->offset)
            known->value = fmaxf(known->value, added->value);
        return;
    }
    VEC_PUSH(memory, list, *added);
}

static finding find_culprit(detective *self, const suspect_line *line)
{
    const ir_instr *culprit = line->instrs.items[0];
    damage its_damage = self->seen;
    float worst = 0;
    for (uint32_t i = 0; i < MIN(line->instrs.count, MOST_TRIED_ALONE); i++) {
        float error = experiment(self, line->instrs.items[i]);
        if (error > worst) {
            worst = error;
            culprit = line->instrs.items[i];
            its_damage = self->seen;
        }
    }
    return describe(self, culprit, its_damage);
}

void detective_examine(detective *self, machine *host, const raster_primitive *primitive,
                       const raster_quad *quad, double weight, finding_list *findings)
{
    self->host = host;
    self->primitive = primitive;
    self->quad = quad;
    memset(self->lineages, 0, self->shader->entry->id_count * sizeof *self->lineages);
    ir_shade_filtered(host, &(float_filter){wants_all, watch, self}, primitive, quad, self->exact);
    trace(self);

    /* Several lines may lead to one finding, and the pixel counts once for it. */
    finding_list here = {0};
    for (self->line = 0; self->line < self->lines.count; self->line++) {
        float error = experiment(self, NULL);
        if (error * 255 <= PREVIEW_VISIBLE_ERROR)
            continue;
        finding found = find_culprit(self, &self->lines.items[self->line]);
        found.harm = error * weight;
        merge_finding(self->memory, &here, &found, true);
    }
    for (uint32_t i = 0; i < here.count; i++) {
        here.items[i].spoiled = weight;
        merge_finding(self->memory, findings, &here.items[i], false);
    }
}
