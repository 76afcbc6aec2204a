/* A module as a whole: its header, its entry points, and what it declares before its functions. */
#include "front/spirv/reader.h"
#include "ir/validate.h"

enum {
    WORD_BYTES = sizeof(uint32_t),
    OLDEST_VERSION = 0x10000,
    NEWEST_VERSION = 0x10600,
};

static spirv_module open_module(context *ctx, source_file *file)
{
    uint32_t count = file->size / WORD_BYTES;
    uint32_t *words = arena_copy(&ctx->memory, file->bytes, file->size);
    bool is_swapped = count > 0 && words[0] == __builtin_bswap32(SpvMagicNumber);
    for (uint32_t i = 0; is_swapped && i < count; i++)
        words[i] = __builtin_bswap32(words[i]);

    if (count == 0 || words[0] != SpvMagicNumber)
        fail_at(ctx, file->start, "this is not a SPIR-V binary%s",
                file->bytes[0] == ';' ? "; assemble it with spirv-as first" : "");
    file->counts_words = true;
    if (count < SPIRV_HEADER_WORDS || file->size % WORD_BYTES != 0)
        fail_at(ctx, file->start + count * WORD_BYTES, "malformed SPIR-V: the module is cut short");
    if (words[1] < OLDEST_VERSION || words[1] > NEWEST_VERSION)
        fail_at(ctx, file->start + WORD_BYTES, "SPIR-V %u.%u is not supported; 1.0 to 1.6 are",
                words[1] >> 16, words[1] >> 8 & 0xff);
    if (words[3] > ctx->limits.spirv_ids)
        fail_at(ctx, file->start + 3 * WORD_BYTES,
                "the bound of %u ids is past the limit 'spirv-ids' of %u", words[3],
                ctx->limits.spirv_ids);
    return (spirv_module){file, words, count, words[3], .first_function = count};
}

static spirv_reader new_reader(context *ctx, const spirv_module *module,
                               const spirv_read_options *options)
{
    return (spirv_reader){.ctx = ctx, .memory = &ctx->memory, .module = module, .options = options};
}

typedef struct entry_choice {
    uint32_t offsets[IR_STAGE_COUNT]; /* of each stage's OpEntryPoint, or 0 */
    bool is_main[IR_STAGE_COUNT];
    bool is_ambiguous[IR_STAGE_COUNT];
    bool has_other_models;
    buffer names;
} entry_choice;

static void consider_entry(spirv_reader *r, ir_stage wanted, entry_choice *choice)
{
    uint32_t position = 3;
    const char *name = spirv_string(r, &position);
    buffer_printf(&choice->names, "%s'%s'", choice->names.bytes.count > 0 ? ", " : "", name);
    if (r->words[1] > SpvExecutionModelGLCompute) {
        choice->has_other_models = true;
        return;
    }

    /* The execution models are numbered as the stages are. */
    ir_stage stage = (ir_stage)r->words[1];
    const char *wanted_name = r->options->entry;
    buffer_printf(&choice->names, " (%s)", ir_stage_name(stage));
    if ((wanted != IR_STAGE_COUNT && stage != wanted) || choice->is_main[stage] ||
        (wanted_name && strcmp(wanted_name, name) != 0))
        return;
    choice->is_main[stage] = strcmp(name, "main") == 0;
    choice->is_ambiguous[stage] = choice->offsets[stage] != 0 && !choice->is_main[stage];
    choice->offsets[stage] = r->offset;
}

/* One walk over all instructions, which also proves their lengths sound. */
static entry_choice survey(spirv_reader *r, spirv_module *module, source_file *file,
                           ir_stage wanted)
{
    entry_choice choice = {.names.memory = r->memory};
    map strings = {0};
    VEC(const char *) paths = {0};
    for (uint32_t offset = SPIRV_HEADER_WORDS, next; offset < module->word_count; offset = next) {
        next = spirv_seek(r, offset);
        if (r->op == SpvOpEntryPoint) {
            module->entry_count++;
            consider_entry(r, wanted, &choice);
        } else if (r->op == SpvOpString) {
            *map_insert(r->memory, &strings, spirv_word(r, 1)) = paths.count;
            VEC_PUSH(r->memory, &paths, spirv_string(r, &(uint32_t){2}));
        } else if (r->op == SpvOpLine) {
            uint32_t path = map_get(&strings, spirv_word(r, 1));
            spirv_require(r, path < paths.count, "OpLine names no OpString");
            source_renumber(r->ctx, r->b.loc, paths.items[path], spirv_word(r, 2));
        } else if ((r->op == SpvOpNoLine || r->op == SpvOpFunctionEnd) && file->marks.count > 0) {
            source_renumber(r->ctx, r->b.loc, NULL, 0);
        } else if (r->op == SpvOpFunction) {
            module->first_function = MIN(module->first_function, offset);
        }
    }
    return choice;
}

static void check_choice(context *ctx, const spirv_module *module, entry_choice *choice)
{
    const char *names = buffer_string(&choice->names);
    source_loc loc = module->file->start;
    bool has_any = false;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        has_any |= choice->offsets[stage] != 0;
        if (choice->is_ambiguous[stage])
            fail_at(ctx, loc, "the module has several %s shaders; choose one with --entry: %s",
                    ir_stage_name(stage), names);
    }
    if (has_any)
        return;
    if (choice->has_other_models)
        fail_at(ctx, loc, "mesh shaders, ray tracing shaders and OpenCL kernels are not supported");
    if (module->entry_count == 0)
        fail_at(ctx, loc, "the module has no entry point");
    fail_at(ctx, loc, "the module has no such entry point; it has %s", names);
}

static spirv_id_kind imported_set(spirv_reader *r)
{
    const char *name = spirv_string(r, &(uint32_t){2});
    if (strcmp(name, "GLSL.std.450") == 0)
        return ID_GLSL_SET;
    if (strcmp(name, "NonSemantic.DebugPrintf") == 0)
        return ID_PRINT_SET;
    if (strcmp(name, "SPV_AMD_shader_trinary_minmax") == 0)
        return ID_TRINARY_SET;
    if (strstr(name, "NonSemantic.") == name || strstr(name, "DebugInfo"))
        return ID_IGNORED_SET;
    spirv_fail(r, "the instruction set '%s' is not supported", name);
}

static void read_capability(spirv_reader *r)
{
    switch (spirv_word(r, 1)) {
    case SpvCapabilityAtomicStorage:
        r->shader->properties[IR_PROPERTY_IS_VULKAN] = 0;
        break;
    case SpvCapabilityComputeDerivativeGroupLinearNV:
    case SpvCapabilityComputeDerivativeGroupQuadsNV:
    case SpvCapabilityDemoteToHelperInvocation:
    case SpvCapabilityFragmentShaderPixelInterlockEXT:
    case SpvCapabilityFragmentShaderSampleInterlockEXT:
    case SpvCapabilityInt64ImageEXT:
    case SpvCapabilitySparseResidency:
        r->shader->properties[IR_PROPERTY_IS_EXTENDED] = 1;
        break;
    case SpvCapabilityRayQueryKHR:
        spirv_fail(r, "ray queries are not supported");
    case SpvCapabilityWorkgroupMemoryExplicitLayoutKHR:
        spirv_fail(r, "blocks in shared memory are not supported");
    default:
        break;
    }
}

static void read_declaration(spirv_reader *r)
{
    if (r->op == SPIRV_EXTENDED_WITH_FORWARD_REFS)
        return;
    switch (r->op) {
    case SpvOpCapability:
        read_capability(r);
        return;
    case SpvOpString:
        spirv_claim(r, 1, ID_STRING)->offset = r->offset;
        return;
    case SpvOpExtInstImport:
        spirv_claim(r, 1, imported_set(r));
        return;
    case SpvOpExtInst:
        spirv_read_extended(r);
        return;
    case SpvOpNop:
    case SpvOpExtension:
    case SpvOpMemoryModel:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpLine:
    case SpvOpNoLine:
        return;
    default:
        if (!spirv_read_annotation(r) && !spirv_read_type(r) && !spirv_read_constant(r) &&
            !spirv_read_variable(r))
            spirv_fail(r, "an instruction of opcode %u is not supported outside functions", r->op);
    }
}

/* An execution mode may name a constant, so these come after all declarations. */
static void read_modes_and_functions(spirv_reader *r, uint32_t entry)
{
    for (uint32_t offset = SPIRV_HEADER_WORDS, next; offset < r->module->word_count;
         offset = next) {
        next = spirv_seek(r, offset);
        if ((r->op == SpvOpExecutionMode || r->op == SpvOpExecutionModeId) &&
            spirv_word(r, 1) == entry) {
            spirv_read_execution_mode(r);
        } else if (r->op == SpvOpFunction) {
            spirv_claim(r, 2, ID_FUNCTION)->offset = offset;
        }
    }
}

static ir_shader *read_entry(spirv_reader *r, ir_stage stage, uint32_t entry_offset)
{
    const spirv_module *module = r->module;
    r->ids = ARENA_ARRAY(r->memory, spirv_id *, module->id_bound);
    r->shader = ir_new_shader(r->ctx, stage);
    r->shader->loc = module->file->start;
    r->shader->properties[IR_PROPERTY_IS_VULKAN] = !r->options->is_opengl;

    /* Constants are folded in a function without a name, which is then dropped. */
    r->b = ir_build_at_end(ir_add_function(r->shader, NULL));
    r->shader->functions.count = 0;
    for (uint32_t offset = SPIRV_HEADER_WORDS; offset < module->first_function;) {
        offset = spirv_seek(r, offset);
        read_declaration(r);
    }
    read_modes_and_functions(r, module->words[entry_offset + 2]);

    spirv_seek(r, entry_offset);
    uint32_t position = 3;
    spirv_string(r, &position);
    for (; position < r->count; position++)
        spirv_create_variable(r, spirv_id_at(r, position));

    r->shader->entry = spirv_declare_function(r, spirv_expect(r, 2, ID_FUNCTION));
    r->shader->entry->name = "main";
    for (uint32_t i = 0; i < r->called.count; i++)
        spirv_read_function(r, r->called.items[i]);
    ir_validate(r->shader, NULL);
    return r->shader;
}

void spirv_read(context *ctx, const char *path, const void *bytes, size_t size, ir_stage stage,
                const spirv_read_options *options, ir_shader *shaders[IR_STAGE_COUNT])
{
    source_file *file = source_add_binary(ctx, path, bytes, size);
    spirv_module module = open_module(ctx, file);
    spirv_reader r = new_reader(ctx, &module, options);
    entry_choice choice = survey(&r, &module, file, stage);
    check_choice(ctx, &module, &choice);

    for (ir_stage each = 0; each < IR_STAGE_COUNT; each++) {
        shaders[each] = NULL;
        if (choice.offsets[each] == 0)
            continue;
        r = new_reader(ctx, &module, options);
        r.keeps_specialization = options->keeps_specialization;
        shaders[each] = read_entry(&r, each, choice.offsets[each]);
        if (r.defaults_needed == NO_LOC)
            continue;
        warning_at(ctx, r.defaults_needed,
                   "this cannot follow a specialisation constant, so all of them take their "
                   "defaults; --spec sets other values");
        r = new_reader(ctx, &module, options);
        shaders[each] = read_entry(&r, each, choice.offsets[each]);
    }
}
