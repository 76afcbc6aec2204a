/* The memory between the stages before the rasteriser.
 *
 *   LS to HS     LDS: vertex after vertex of the group.
 *   HS to TES    The off-chip ring: patch after patch, each its vertices and then its own slots.
 *                The control shader reads its outputs back from there too.
 *   ES to GS     The ESGS ring, or from GFX9 the LDS.
 *   GS to copy   The GSVS ring.
 */
#include "target/amd/llvm/writer.h"

enum {
    WORD_FORMAT_GCN = 4 | 4 << 4, /* 32 bits, unsigned */
    WORD_FORMAT_RDNA = 20,
};

#define FIRST_FACTOR_WORD "-2147483648" /* that a group starts with, up to GFX8 */

static term load_ring(writer *w, amd_ring ring, term offset, term scalar_offset, unsigned cache)
{
    return ll_instruction(
        w, "call i32 @llvm.amdgcn.raw.buffer.load(<4 x i32> %s, i32 %s, i32 %s, i32 %u)",
        ring_descriptor(w, ring), offset, scalar_offset,
        cache | (w->generation >= AMD_GFX10 ? CACHE_DLC : 0));
}

static void store_plain(writer *w, amd_ring ring, term offset, term scalar_offset, term value)
{
    ll_statement(
        w, "call void @llvm.amdgcn.raw.buffer.store(i32 %s, <4 x i32> %s, i32 %s, i32 %s, i32 %d)",
        value, ring_descriptor(w, ring), offset, scalar_offset, CACHE_GLC);
}

/* Typed, because an untyped store would take the descriptor's format for a part of its stride. */
static void store_swizzled(writer *w, term descriptor, term offset, term scalar_offset, term value)
{
    ll_statement(w,
                 "call void @llvm.amdgcn.raw.tbuffer.store(i32 %s, <4 x i32> %s, i32 %s, i32 %s, "
                 "i32 %d, i32 %d)",
                 value, descriptor, offset, scalar_offset,
                 w->generation >= AMD_GFX10 ? WORD_FORMAT_RDNA : WORD_FORMAT_GCN,
                 CACHE_GLC | CACHE_SLC | CACHE_SWIZZLED);
}

static term load_lds(writer *w, term word)
{
    return ll_instruction(w, "load i32, " LDS_POINTER " %s, align 4", lds_pointer(w, word));
}

static void store_outputs_to_lds(writer *w, term first_word)
{
    for (unsigned word = 0; word < 4 * AMD_RING_SLOTS; word++) {
        if (w->outputs[word])
            ll_statement(w, "store i32 %s, " LDS_POINTER " %s, align 4", w->outputs[word],
                         lds_pointer(w, ll_add(w, first_word, ll_number(w, word))));
    }
}

void write_ls_outputs(writer *w)
{
    store_outputs_to_lds(w, ll_scale(w, "%vertex_in_group", w->plan->ls_vertex_words));
}

void write_es_outputs(writer *w)
{
    if (w->launch->first) {
        store_outputs_to_lds(w, ll_scale(w, lane_number(w), w->binary->vs.esgs_itemsize / 4));
        return;
    }
    term descriptor = ring_descriptor(w, AMD_RING_ES_WRITES);
    for (unsigned word = 0; word < 4 * AMD_RING_SLOTS; word++) {
        if (w->outputs[word])
            store_swizzled(w, descriptor, ll_number(w, 4 * word), "%esgs_offset", w->outputs[word]);
    }
}

static term patch_in_group(writer *w)
{
    return w->stage->shader->stage == IR_STAGE_TESS_CONTROL ? ll_field(w, "%hs_packed_ids", 0, 8)
                                                            : "%patch_in_group";
}

static term vertex_index(writer *w, ir_value vertex, uint32_t count)
{
    return ll_at_most(w, integer_of(w, vertex, 0), count - 1);
}

/* With no vertex, the word is the patch's own. */
static term offchip_offset(writer *w, ir_value vertex, uint32_t word, term more_words)
{
    const amd_tessellation_facts *tess = &w->binary->tess;
    term sum = ll_add(w, ll_scale(w, patch_in_group(w), tess->offchip_patch_bytes / 4), more_words);
    if (vertex.def)
        sum = ll_add(
            w, sum,
            ll_scale(w, vertex_index(w, vertex, tess->output_points), w->plan->hs_vertex_words));
    else
        word += tess->output_points * w->plan->hs_vertex_words;
    return ll_add(w, ll_scale(w, sum, 4), ll_number(w, 4 * word));
}

static term load_offchip(writer *w, ir_value vertex, uint32_t word, term more_words)
{
    return load_ring(w, AMD_RING_OFFCHIP, offchip_offset(w, vertex, word, more_words),
                     "%offchip_offset", CACHE_GLC);
}

void store_patch_word(writer *w, const variable_access *access, uint32_t word, term more_words,
                      term value)
{
    store_plain(w, AMD_RING_OFFCHIP, offchip_offset(w, access->vertex, word, more_words),
                "%offchip_offset", value);
}

/* In words. */
static term geometry_vertex_offset(writer *w, unsigned vertex)
{
    if (w->launch->first)
        return ll_field(w, ll_text(w, "%%vertex%u", vertex & ~1U), 16 * (vertex & 1), 16);
    return ll_text(w, "%%vertex%u", vertex);
}

static term load_geometry_input(writer *w, ir_value vertex, uint32_t word, term more_words)
{
    uint32_t count = w->binary->gs.vertices_in;
    bool is_known = ir_is_constant(vertex);
    term offset = geometry_vertex_offset(
        w, is_known ? (unsigned)MIN(ir_constant_bits(vertex, 0), count - 1) : 0);
    for (unsigned i = 1; !is_known && i < count; i++) {
        term is_chosen = ll_instruction(w, "icmp eq i32 %s, %u", integer_of(w, vertex, 0), i);
        offset = ll_select(w, IR_I32, is_chosen, geometry_vertex_offset(w, i), offset);
    }
    if (w->launch->first)
        return load_lds(w, ll_add(w, ll_add(w, offset, more_words), ll_number(w, word)));
    return load_ring(w, AMD_RING_GS_READS,
                     ll_scale(w, ll_add(w, offset, ll_scale(w, more_words, 64)), 4),
                     ll_number(w, 256 * word), CACHE_GLC);
}

term load_vertex_word(writer *w, const variable_access *access, uint32_t word, term more_words)
{
    ir_stage stage = w->stage->shader->stage;
    bool is_input = access->variable->mode == IR_MODE_INPUT;
    if (stage == IR_STAGE_TESS_EVALUATION || (stage == IR_STAGE_TESS_CONTROL && !is_input))
        return load_offchip(w, access->vertex, word, more_words);
    if (!access->vertex.def || !is_input)
        REFUSE_HERE(w, "'%s' is not an input with an element for each vertex",
                    access->variable->name);
    if (stage == IR_STAGE_GEOMETRY)
        return load_geometry_input(w, access->vertex, word, more_words);

    uint32_t points = w->binary->tess.input_points;
    term first = ll_scale(w, patch_in_group(w), points);
    term vertex = ll_add(w, first, vertex_index(w, access->vertex, points));
    return load_lds(w,
                    ll_add(w, ll_add(w, ll_scale(w, vertex, w->plan->ls_vertex_words), more_words),
                           ll_number(w, word)));
}

void write_tessellation_factors(writer *w)
{
    ir_primitive domain = w->binary->tess.domain;
    unsigned outer = domain == IR_PRIMITIVE_QUADS ? 4 : 3;
    unsigned inner = outer - 2;
    if (domain == IR_PRIMITIVE_ISOLINES) {
        outer = 2;
        inner = 0;
    }

    /* Any invocation may have written them. */
    write_barrier(w, IR_BARRIER_WAIT);
    const char *after =
        begin_guard(w, ll_instruction(w, "icmp eq i32 %s, 0", ll_field(w, "%hs_packed_ids", 8, 5)));
    term levels[6];
    for (unsigned i = 0; i < outer + inner; i++) {
        unsigned word =
            i < outer ? 4 * AMD_SLOT_OUTER_LEVELS + i : 4 * AMD_SLOT_INNER_LEVELS + i - outer;
        levels[i] =
            load_offchip(w, IR_NONE, domain == IR_PRIMITIVE_ISOLINES ? word ^ 1 : word, NULL);
    }

    term patch = patch_in_group(w);
    unsigned skipped = w->generation <= AMD_GFX8;
    term start = ll_scale(w, patch, 4 * (outer + inner));
    for (unsigned i = 0; i < outer + inner; i++)
        store_plain(w, AMD_RING_FACTORS, ll_add(w, start, ll_number(w, 4 * (skipped + i))),
                    "%factor_offset", levels[i]);
    if (skipped) {
        const char *rest = begin_guard(w, ll_instruction(w, "icmp eq i32 %s, 0", patch));
        store_plain(w, AMD_RING_FACTORS, "0", "%factor_offset", FIRST_FACTOR_WORD);
        end_guard(w, rest);
    }
    end_guard(w, after);
}

void send_geometry_message(writer *w, unsigned message)
{
    /* From GFX10, nothing else makes the message wait for the stores. */
    if (message == AMD_MESSAGE_DONE && w->generation >= AMD_GFX10)
        ll_statement(w, "fence syncscope(\"agent\") release");
    ll_statement(w, "call void @llvm.amdgcn.s.sendmsg(i32 %u, i32 %s)", message,
                 w->launch->first ? ll_field(w, "%wave_info", 16, 8) : "%wave_id");
}

static term gsvs_descriptor(writer *w)
{
    term given = ring_descriptor(w, AMD_RING_GS_WRITES);
    term with_stride = ll_instruction(w, "or i32 %s, %%gsvs0", take_element(w, "i32", 4, given, 1));
    term part = ll_instruction(w, "insertelement <4 x i32> %s, i32 %s, i32 1", given, with_stride);
    return ll_instruction(w, "insertelement <4 x i32> %s, i32 %%gsvs1, i32 2", part);
}

void write_emit_vertex(writer *w)
{
    uint32_t most = w->binary->gs.vertices_out;
    term count = ll_instruction(w, "load i32, ptr addrspace(5) %%emitted");
    const char *after = begin_guard(w, ll_instruction(w, "icmp ult i32 %s, %u", count, most));
    term descriptor = gsvs_descriptor(w);
    term start = ll_scale(w, count, 4);
    for (uint32_t word = 0; word < AMD_WORD_COUNT; word++) {
        if (w->stage->written[word / 4] & BIT(word % 4))
            store_swizzled(w, descriptor,
                           ll_add(w, start, ll_number(w, 4 * amd_gsvs_word(w->stage, word))),
                           "%gsvs_offset", w->outputs[word] ? w->outputs[word] : "0");
    }
    ll_statement(w, "store i32 %s, ptr addrspace(5) %%emitted", ll_add(w, count, "1"));
    send_geometry_message(w, AMD_MESSAGE_EMIT);
    end_guard(w, after);
    memset(w->outputs, 0, sizeof w->outputs);
}

void load_emitted_vertex(writer *w)
{
    term offset = ll_scale(w, "%gsvs_position", 4);
    for (uint32_t word = 0; word < AMD_WORD_COUNT; word++) {
        if (w->stage->written[word / 4] & BIT(word % 4))
            w->outputs[word] =
                load_ring(w, AMD_RING_COPY_READS, offset,
                          ll_number(w, 64 * amd_gsvs_word(w->stage, word)), CACHE_GLC | CACHE_SLC);
    }
}
