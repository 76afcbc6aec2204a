/* The function of a binary: its arguments, its one or two stages, and what follows each. */
#include "target/amd/llvm/writer.h"
#include "target/amd/object.h"

/* LLVM drops those that are not used, and reports the rest. */
#define FRAGMENT_ARGUMENTS                                                                         \
    "<2 x i32> %perspective_sample, <2 x i32> %perspective_center, "                               \
    "<2 x i32> %perspective_centroid, <3 x i32> %pull_model, <2 x i32> %linear_sample, "           \
    "<2 x i32> %linear_center, <2 x i32> %linear_centroid, float %stipple, float %position0, "     \
    "float %position1, float %position2, float %position3, i32 %front_face, i32 %ancillary, "      \
    "i32 %coverage, i32 %fixed_position, "

#define DEBUG_METADATA                                                                             \
    "!llvm.dbg.cu = !{!1}\n"                                                                       \
    "!llvm.module.flags = !{!3, !4}\n"                                                             \
    "!0 = distinct !DISubprogram(name: \"main\", file: !2, type: !DISubroutineType(types: !{}), "  \
    "spFlags: DISPFlagDefinition, unit: !1)\n"                                                     \
    "!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)\n"  \
    "!2 = !DIFile(filename: \"places\", directory: \"\")\n"                                        \
    "!3 = !{i32 2, !\"Debug Info Version\", i32 3}\n"                                              \
    "!4 = !{i32 7, !\"Dwarf Version\", i32 4}\n"

static void add_inputs(buffer *out, const uint8_t *inputs, const char *attribute)
{
    static const char names[][16] = {"",
#define X(name, text) #text,
                                     AMD_INPUTS(X)
#undef X
    };
    for (; *inputs != AMD_END_OF_INPUTS; inputs++) {
        if (*inputs == AMD_IN_UNUSED)
            buffer_printf(out, "i32 %s%%unused%u, ", attribute, out->bytes.count);
        else
            buffer_printf(out, "i32 %s%%%s, ", attribute, names[*inputs]);
    }
}

static void add_user_slot(buffer *out, const amd_binary *binary, amd_user_slot slot)
{
    const char *name = amd_user_slot_name(slot);
    uint32_t count = binary->slots[slot].count;
    if (count == 2 && slot != AMD_USER_GSVS) {
        buffer_printf(out, CONSTANT_POINTER " inreg %%%s, ", name);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        buffer_printf(out, "i32 inreg %%%s%u, ", name, i);
}

static void add_arguments(const writer *w, buffer *out)
{
    if (w->plan->compiled->options.lacks_spill)
        add_user_slot(out, w->binary, AMD_USER_RING_TABLE);
    add_inputs(out, w->launch->leading_sgprs, "inreg ");
    for (unsigned set = 0; set < AMD_MAX_SETS; set++) {
        if (w->binary->sets[set].sgpr >= 0)
            buffer_printf(out, CONSTANT_POINTER " inreg %%set%u, ", set);
    }
    for (amd_user_slot slot = AMD_USER_SET_TABLE; slot < AMD_USER_SLOT_COUNT; slot++)
        add_user_slot(out, w->binary, slot);
    add_inputs(out, w->launch->system_sgprs, "inreg ");
    add_inputs(out, w->launch->vgprs, "");
    if (w->binary->hardware == AMD_PS)
        buffer_puts(out, FRAGMENT_ARGUMENTS);
    out->bytes.count -= (uint32_t)strlen(", ");
}

static void add_attributes(const writer *w, buffer *out)
{
    const amd_options *options = &w->plan->compiled->options;
    const amd_binary *binary = w->binary;
    buffer_puts(out, " \"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\"");
    if (binary->hardware == AMD_CS) {
        uint32_t lanes = binary->block_size[0] * binary->block_size[1] * binary->block_size[2];
        buffer_printf(out, " \"amdgpu-flat-work-group-size\"=\"%u,%u\"", lanes, lanes);
    }
    if (options->max_vgprs > 0)
        buffer_printf(out, " \"amdgpu-num-vgpr\"=\"%u\"", options->max_vgprs);
    if (options->unsafe_math)
        buffer_puts(out, " \"unsafe-fp-math\"=\"true\" \"no-nans-fp-math\"=\"true\""
                         " \"no-infs-fp-math\"=\"true\" \"less-precise-fpmad\"=\"true\"");
}

static void find_pointers(writer *w)
{
    w->ring_table = "%ring_table";
    if (!w->plan->compiled->options.lacks_spill && w->binary->hardware < AMD_PS)
        w->ring_table =
            ll_instruction(w, "call " CONSTANT_POINTER " @llvm.amdgcn.implicit.buffer.ptr()");
    for (unsigned set = 0; set < AMD_MAX_SETS; set++) {
        const amd_user_location *location = &w->binary->sets[set];
        if (location->is_indirect)
            w->sets[set] = load_constant(w, CONSTANT_POINTER, "%set_table",
                                         ll_number(w, location->indirect_offset));
        else if (location->sgpr >= 0)
            w->sets[set] = ll_text(w, "%%set%u", set);
    }
}

static void write_whole_stage(writer *w, const amd_stage_plan *stage)
{
    amd_stage hardware = w->binary->hardware;
    ir_stage own = stage->shader->stage;
    write_stage(w, stage);
    if (own == IR_STAGE_TESS_CONTROL)
        write_tessellation_factors(w);
    else if (hardware <= AMD_HS)
        write_ls_outputs(w);
    else if (hardware <= AMD_GS && own != IR_STAGE_GEOMETRY)
        write_es_outputs(w);
    else if (hardware == AMD_VS)
        write_vertex_exports(w);
    else if (hardware == AMD_PS)
        write_fragment_exports(w);
}

/* Each half has as many lanes as a byte of the wave's information says. A group is one wave, so
 * what the first half stores needs only to be waited for. */
static void write_merged(writer *w)
{
    const amd_stage_plan *halves[] = {w->launch->first, w->launch->main};
    term lane = lane_number(w);
    for (unsigned i = 0; i < COUNT_OF(halves); i++) {
        if (i > 0)
            ll_statement(w, "fence syncscope(\"workgroup\") acq_rel");
        term count = ll_field(w, "%wave_info", 8 * i, 8);
        const char *after = begin_guard(w, ll_instruction(w, "icmp ult i32 %s, %s", lane, count));
        write_whole_stage(w, halves[i]);
        end_guard(w, after);
    }
}

static void write_body(writer *w)
{
    begin_block(w, "entry");
    if (w->launch->first)
        ll_statement(w, "call void @llvm.amdgcn.init.exec(i64 -1)");
    find_pointers(w);
    if (amd_is_copy_shader(w->launch)) {
        w->stage = w->launch->main;
        load_emitted_vertex(w);
        write_vertex_exports(w);
    } else {
        declare_locals(w);
        if (w->launch->first)
            write_merged(w);
        else
            write_whole_stage(w, w->launch->main);
    }
    if (w->binary->hardware == AMD_GS)
        send_geometry_message(w, AMD_MESSAGE_DONE);
    ll_statement(w, "ret void");
}

void write_llvm_function(const amd_plan *plan, const amd_launch *launch, bool tells_places,
                         buffer *out)
{
    static const char conventions[][3] = {"ls", "hs", "es", "gs", "vs", "ps", "cs"};
    writer w = {.ctx = plan->ctx,
                .memory = out->memory,
                .plan = plan,
                .launch = launch,
                .binary = launch->binary,
                .generation = plan->generation,
                .tells_places = tells_places};
    VEC_PUSH(w.memory, &w.pieces, (buffer){.memory = w.memory});
    write_body(&w);

    /* It is the only object there, so its address is 0 in every stage that shares it. */
    if (w.binary->config.lds_bytes > 0)
        buffer_printf(out, "@lds = internal addrspace(3) global [%u x i32] poison, align 16\n\n",
                      w.binary->config.lds_bytes / 4);
    if (launch->first)
        define_tables(launch->first, out);
    if (!amd_is_copy_shader(launch))
        define_tables(launch->main, out);
    buffer_printf(
        out,
        "@seal = addrspace(4) constant [%d x i8] zeroinitializer, section \"" AMD_SEAL_SECTION
        "\"\n\n",
        AMD_SEAL_BYTES);
    buffer_printf(out, "define amdgpu_%s void @main(", conventions[w.binary->hardware]);
    add_arguments(&w, out);
    buffer_putc(out, ')');
    add_attributes(&w, out);
    buffer_puts(out, tells_places ? " !dbg !0 {\n" : " {\n");
    for (uint32_t i = 0; i < w.pieces.count; i++)
        buffer_append(out, w.pieces.items[i].bytes.items, w.pieces.items[i].bytes.count);
    buffer_puts(out, tells_places ? "}\n" DEBUG_METADATA : "}\n");
}
