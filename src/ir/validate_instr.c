/* The rules that concern one instruction alone. Declared in validate.h. */
#include "ir/text/spelling.h"
#include "ir/validate.h"

#define REQUIRE(condition, message)                                                                \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return message;                                                                        \
    } while (0)

static bool letter_admits(char letter, ir_kind kind)
{
    switch (letter) {
    case 'f':
    case 'g':
        return ir_kind_is_float(kind);
    case 'i':
    case 'j':
        return ir_kind_is_integer(kind);
    case 'l':
        return ir_kind_is_integer(kind) || kind == IR_B1;
    case 'c':
        return ir_kind_is_float(kind) || kind == IR_B1;
    case 'b':
        return kind == IR_B1;
    case 'n':
        return kind == IR_I32;
    case 'r':
        return kind == IR_REF;
    case 'a':
        return kind > IR_NO_VALUE && kind < IR_REF;
    default:
        return kind == IR_NO_VALUE;
    }
}

static const char *signature_fault(arena *scratch, const ir_instr *instr)
{
    const ir_op_info *info = &ir_ops[instr->op];
    bool is_open = info->arity > 0 && ir_source_letter(instr->op, info->arity - 1U) == '*';
    uint32_t fixed = info->arity - (uint32_t)is_open;
    if (instr->source_count < fixed || (!is_open && instr->source_count > fixed))
        return arena_printf(scratch, "has %u sources, and needs %u", instr->source_count, fixed);

    REQUIRE(letter_admits(info->signature[0], instr->kind), "cannot give a result of this kind");
    REQUIRE(instr->lanes <= IR_MAX_LANES && (instr->lanes == 0) == (instr->kind == IR_NO_VALUE),
            "has a wrong number of lanes");

    for (uint32_t i = 0; i < fixed; i++) {
        char letter = ir_source_letter(instr->op, i);
        ir_kind kind = ir_kind_of(instr->sources[i]);
        bool fits = letter_admits(letter, kind);
        fits &= letter != info->signature[0] || kind == instr->kind;
        for (uint32_t j = 0; j < i; j++)
            fits &= letter != ir_source_letter(instr->op, j) || kind == instr->sources[j].def->kind;
        if (!fits) {
            ir_word word = ir_nth_word(ir_kind_words, kind);
            return arena_printf(scratch, "cannot take %.*s as source %u: its signature is %s",
                                (int)word.length, word.characters, i + 1, info->signature);
        }
    }
    return NULL;
}

static bool is_scalar(ir_value value)
{
    return value.lanes == 1 && ir_kind_of(value) != IR_REF;
}

static bool type_holds(const ir_type *type, ir_kind kind, unsigned lanes)
{
    return ir_type_is_value(type) && ir_base_kind(type->base) == kind && type->lanes == lanes;
}

static bool is_writable(ir_value ref)
{
    return (IR_READ_ONLY_MODES & BIT(ref.def->ref.mode)) == 0;
}

static const char *lanewise_fault(const ir_instr *instr)
{
    for (uint32_t i = 0; i < instr->source_count; i++)
        REQUIRE(instr->sources[i].lanes == instr->lanes, "has a source with other lanes than it");
    if (instr->op == OP_as_float || instr->op == OP_as_integer)
        REQUIRE(ir_kind_bits(instr->kind) == ir_kind_bits(ir_kind_of(instr->sources[0])),
                "changes the number of bits");
    return NULL;
}

static const char *deref_fault(const ir_shader *shader, const ir_instr *instr)
{
    ir_ref whole = instr->sources[0].def->ref;
    ir_value index = instr->sources[1];
    REQUIRE(index.lanes == 1, "needs a scalar index");
    REQUIRE(whole.type->base == IR_ARRAY || whole.type->length > 0, "has no parts to choose from");

    uint32_t member = 0;
    if (whole.type->base == IR_STRUCT) {
        REQUIRE(ir_is_constant(index) && ir_constant_bits(index, 0) < whole.type->length,
                "needs the constant index of a member");
        member = (uint32_t)ir_constant_bits(index, 0);
    }
    bool is_patch_output = shader->stage == IR_STAGE_TESS_CONTROL && whole.mode == IR_MODE_OUTPUT;
    REQUIRE(!ir_type_is_value(whole.type) || IR_SHARED_MODES & BIT(whole.mode) || is_patch_output,
            "names a lane of a vector that no other invocation writes");
    REQUIRE(instr->ref.type && ir_type_equal(instr->ref.type, ir_part_type(whole.type, member)) &&
                instr->ref.mode == whole.mode && instr->ref.variable == whole.variable,
            "disagrees with its parent about its type, mode or variable");
    return NULL;
}

static bool is_mask_of(unsigned mask, ir_value value)
{
    return mask != 0 && mask <= ir_lane_mask(value.lanes);
}

static const char *atomic_fault(const ir_instr *instr)
{
    const ir_type *type = instr->sources[0].def->ref.type;
    REQUIRE(instr->immediate < IR_ATOMIC_COUNT, "has an unknown operation");
    REQUIRE(instr->source_count == (instr->immediate == IR_ATOMIC_COMPARE_SWAP ? 3U : 2U),
            "has a comparand if, and only if, it is a compare and swap");
    REQUIRE(instr->lanes == 1 &&
                (type->base == IR_ATOMIC_COUNTER || type_holds(type, instr->kind, 1)),
            "must work on a scalar of its own kind");
    for (uint32_t i = 1; i < instr->source_count; i++)
        REQUIRE(instr->sources[i].lanes == 1 && ir_kind_of(instr->sources[i]) == instr->kind,
                "needs scalars of its own kind");
    return NULL;
}

/* Of an instruction whose first source is a reference. */
static const char *memory_fault(const ir_shader *shader, const ir_instr *instr)
{
    const ir_value *sources = instr->sources;
    ir_ref ref = sources[0].def->ref;
    switch (instr->op) {
    case OP_deref:
        return deref_fault(shader, instr);
    case OP_deref_bytes:
        REQUIRE((ref.type->is_block || sources[0].def->op == OP_cast) && sources[1].lanes == 1,
                "takes a block and a scalar offset");
        REQUIRE(instr->ref.type && instr->ref.mode == ref.mode &&
                    instr->ref.variable == ref.variable,
                "disagrees with its block about its mode or variable");
        return NULL;
    case OP_atomic:
        return atomic_fault(instr);
    case OP_store:
        REQUIRE(type_holds(ref.type, ir_kind_of(sources[1]), sources[1].lanes),
                "has a value that is not of the type that it refers to");
        REQUIRE(is_mask_of(instr->immediate, sources[1]), "has an empty mask, or too wide a one");
        REQUIRE(is_writable(sources[0]), "writes what is read-only");
        return NULL;
    case OP_copy:
        REQUIRE(ir_type_equal(ref.type, sources[1].def->ref.type), "is between different types");
        REQUIRE(is_writable(sources[0]), "writes what is read-only");
        return NULL;
    case OP_array_length:
        REQUIRE(ref.type->base == IR_ARRAY && instr->lanes == 1, "takes an array to a scalar");
        return NULL;
    default:
        REQUIRE(type_holds(ref.type, instr->kind, instr->lanes),
                "has a result that is not of the type that it refers to");
        REQUIRE(instr->source_count == 1 ||
                    sources[1].lanes == (instr->op == OP_interpolate_offset ? 2 : 1),
                "has a second source with the wrong lanes");
        return NULL;
    }
}

static const char *io_fault(const ir_instr *instr)
{
    bool is_store = instr->kind == IR_NO_VALUE;
    unsigned lanes = is_store ? instr->sources[0].lanes : instr->lanes;
    ir_value index = ir_io_index(instr);
    REQUIRE(instr->source_count <= (is_store ? 2U : 1U), "has more than one index");
    REQUIRE(!index.def || is_scalar(index), "needs a scalar index");
    REQUIRE(instr->io.component + lanes <= IR_MAX_LANES, "runs past the last lane of its slot");
    REQUIRE(instr->io.slot_count > 0, "must reach one slot at least");
    REQUIRE(!is_store || is_mask_of(instr->io.mask, instr->sources[0]),
            "has an empty mask, or too wide a one");
    return NULL;
}

static const char *role_fault(const ir_instr *instr, ir_role role, ir_value source)
{
    if (role == IR_ROLE_TEXTURE || role == IR_ROLE_SAMPLER) {
        REQUIRE(ir_kind_of(source) == IR_REF && ir_type_is_opaque(source.def->ref.type),
                "needs a reference to a sampler, texture or image");
        return NULL;
    }

    unsigned lanes = ir_dimension_lanes(instr->texture.shape.dimension);
    REQUIRE(ir_kind_of(source) != IR_REF, "has a reference where it needs a value");
    switch (role) {
    case IR_ROLE_COORD:
    case IR_ROLE_DDX:
    case IR_ROLE_DDY:
    case IR_ROLE_OFFSET:
        REQUIRE(source.lanes >= lanes, "has a source with fewer lanes than the dimensions");
        return NULL;
    default:
        REQUIRE(role == IR_ROLE_DATA || source.lanes == 1, "has a vector where it needs a scalar");
        return NULL;
    }
}

static const char *texture_fault(const ir_instr *instr)
{
    ir_op op = instr->op;
    ir_texture texture = instr->texture;
    REQUIRE(texture.roles < BIT(IR_ROLE_COUNT) && count_bits(texture.roles) == instr->source_count,
            "must have a source for each role");
    REQUIRE(texture.detail < (op == OP_image_atomic ? (unsigned)IR_ATOMIC_COUNT : IR_MAX_LANES),
            "has an unknown component or operation");

    bool reads_texel = op == OP_sample || op == OP_gather || op == OP_fetch || op == OP_image_load;
    REQUIRE(!texture.gives_residency || (reads_texel && instr->kind == IR_I32 && instr->lanes == 1),
            "can give its residency only as one i32, and only if it reads a texel");

    bool is_query = op == OP_texture_size || op == OP_texture_levels || op == OP_texture_samples;
    REQUIRE(is_query || texture.shape.dimension == IR_DIM_SUBPASS ||
                texture.roles & BIT(IR_ROLE_COORD),
            "needs a coordinate");
    REQUIRE((op == OP_image_store || op == OP_image_atomic) ==
                ((texture.roles & BIT(IR_ROLE_DATA)) != 0),
            "has data if, and only if, it writes");
    REQUIRE(!(texture.roles & BIT(IR_ROLE_DDX)) == !(texture.roles & BIT(IR_ROLE_DDY)),
            "needs both gradients or neither");

    for (ir_role role = 0; role < IR_ROLE_COUNT; role++) {
        ir_value source = ir_texture_source(instr, role);
        const char *fault = source.def ? role_fault(instr, role, source) : NULL;
        REQUIRE(!fault, fault);
    }
    return NULL;
}

static const char *call_fault(const ir_instr *instr)
{
    REQUIRE(instr->source_count == instr->callee->parameters.count,
            "must have a source for each parameter");
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const ir_instr *parameter = instr->callee->parameters.items[i];
        ir_value argument = instr->sources[i];
        REQUIRE(ir_kind_of(argument) == parameter->kind && argument.lanes == parameter->lanes,
                "has an argument of another kind or other lanes than its parameter");
        REQUIRE(parameter->kind != IR_REF ||
                    ir_type_equal(argument.def->ref.type, parameter->ref.type),
                "has an argument that refers to another type than its parameter");
    }
    return NULL;
}

static const char *print_fault(const ir_instr *instr)
{
    REQUIRE(instr->text, "needs a format");
    for (uint32_t i = 0; i < instr->source_count; i++)
        REQUIRE(ir_kind_of(instr->sources[i]) != IR_REF, "cannot print a reference");
    return NULL;
}

static const char *edge_fault(const ir_instr *edge)
{
    const ir_join *join = ir_edge_join(edge);
    REQUIRE(edge->source_count == join->phis.count, "must carry a value for each phi");
    for (uint32_t i = 0; i < edge->source_count; i++) {
        const ir_instr *phi = join->phis.items[i];
        REQUIRE(ir_kind_of(edge->sources[i]) == phi->kind && edge->sources[i].lanes == phi->lanes,
                "carries a value of another kind or other lanes than its phi");
    }
    return NULL;
}

static const char *vec_fault(const ir_instr *instr)
{
    REQUIRE(instr->source_count == instr->lanes, "must have a source for each lane");
    for (uint32_t i = 0; i < instr->source_count; i++)
        REQUIRE(instr->sources[i].lanes == 1 && ir_kind_of(instr->sources[i]) == instr->kind,
                "needs scalars of its own kind");
    return NULL;
}

static bool has_right_lanes(const ir_instr *instr)
{
    const ir_value *sources = instr->sources;
    switch (instr->op) {
    case OP_fdot:
        return instr->lanes == 1 && sources[0].lanes == sources[1].lanes;
    case OP_if:
    case OP_discard:
    case OP_cast:
    case OP_vote_all:
    case OP_vote_any:
    case OP_is_resident:
        return sources[0].lanes == 1 && instr->lanes <= 1;
    case OP_ballot:
        return sources[0].lanes == 1 && instr->lanes == 4;
    case OP_clock:
        return instr->lanes == 2;
    case OP_elect:
    case OP_is_helper:
    case OP_vote_equal:
        return instr->lanes == 1;
    case OP_shuffle:
    case OP_reduce:
        return sources[0].lanes == instr->lanes && sources[1].lanes == 1;
    case OP_ddx:
    case OP_ddy:
    case OP_read_first:
    case OP_inclusive_scan:
    case OP_exclusive_scan:
        return sources[0].lanes == instr->lanes;
    default:
        return true;
    }
}

static const char *immediate_fault(const ir_instr *instr)
{
    ir_field field = ir_immediate_field(instr->op);
    uint32_t value = instr->immediate;
    uint32_t last_word = field.is_set && value != 0 ? highest_bit(value) : value;
    REQUIRE(!field.words || ir_nth_word(field.words, last_word).length > 0,
            "has an unknown immediate");
    REQUIRE(field.words != ir_op_words ||
                (ir_op_has((ir_op)value, IR_OP_LANEWISE) && ir_ops[value].arity == 2),
            "must combine with a binary operation");
    REQUIRE(instr->op != OP_load_system || value != IR_BUILTIN_NONE, "must name a built-in");
    return NULL;
}

const char *ir_find_fault(const ir_shader *shader, const ir_instr *instr)
{
    const char *fault = signature_fault(&shader->ctx->scratch, instr);
    REQUIRE(!fault, fault);
    if (ir_has(instr, IR_OP_LANEWISE))
        return lanewise_fault(instr);
    if (ir_has(instr, IR_OP_EDGE))
        return edge_fault(instr);
    if (ir_ops[instr->op].arity > 0 && ir_source_letter(instr->op, 0) == 'r')
        return memory_fault(shader, instr);

    REQUIRE(has_right_lanes(instr), "has a source or result with the wrong lanes");
    REQUIRE(instr->op != OP_discard || shader->stage == IR_STAGE_FRAGMENT,
            "is only for fragment shaders");
    switch (ir_ops[instr->op].payload) {
    case IR_PAYLOAD_IO:
        return io_fault(instr);
    case IR_PAYLOAD_TEXTURE:
        return texture_fault(instr);
    case IR_PAYLOAD_TEXT:
        return print_fault(instr);
    case IR_PAYLOAD_CALLEE:
        return call_fault(instr);
    case IR_PAYLOAD_IMMEDIATE:
        return immediate_fault(instr);
    case IR_PAYLOAD_REF:
        REQUIRE(instr->ref.type && !instr->ref.variable && instr->sources[0].def->kind == IR_I64,
                "takes a 64-bit address to a type, and has no variable");
        return NULL;
    default:
        return instr->op == OP_vec ? vec_fault(instr) : NULL;
    }
}
