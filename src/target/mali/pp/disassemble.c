/* PP listings: a line for each field, in the order of the pipeline. A value that lives only inside
 * its instruction is named after its field, with a caret: ^load, ^vmul. */
#include "base/number.h"
#include "target/mali/pp/isa.h"

static const char lane_names[] = "xyzw";

static void print_register(unsigned reg, buffer *out)
{
    static const char *const names[] = {"^const0", "^const1", "^sampler", "^load"};
    if (reg >= PP_REG_CONST0)
        buffer_puts(out, names[reg - PP_REG_CONST0]);
    else
        buffer_printf(out, "r%u", reg);
}

static void print_scalar(unsigned number, buffer *out)
{
    print_register(number / 4, out);
    buffer_printf(out, ".%c", lane_names[number % 4]);
}

/* The lanes of `mask`, swizzled; nothing for all four in order. */
static void print_lanes(unsigned swizzle, unsigned mask, buffer *out)
{
    if (mask == 0 || (mask == 15 && swizzle == PP_IDENTITY_SWIZZLE))
        return;
    buffer_putc(out, '.');
    for (; mask; mask &= mask - 1)
        buffer_putc(out, lane_names[pp_swizzled_lane(swizzle, lowest_bit(mask))]);
}

/* `chained` names the multiplier that stands in for the register, or is null. */
static void print_operand(const pp_operand *operand, unsigned mask, const char *chained,
                          buffer *out)
{
    buffer_printf(out, " %s%s", operand->negates ? "-" : "", operand->absolute ? "|" : "");
    if (chained)
        buffer_puts(out, chained);
    else
        print_register(operand->reg, out);
    print_lanes(operand->swizzle, mask, out);
    buffer_puts(out, operand->absolute ? "|" : "");
}

static void print_destination(unsigned reg, unsigned mask, buffer *out)
{
    print_register(reg, out);
    print_lanes(PP_IDENTITY_SWIZZLE, mask, out);
    buffer_puts(out, " = ");
}

static void print_op(const char *name, pp_modifier modifier, buffer *out)
{
    static const char *const suffixes[] = {"", ".sat", ".pos", ".trunc"};
    buffer_printf(out, "%s%s", name, suffixes[modifier]);
}

static void print_address(const char *space, const pp_address *address, buffer *out)
{
    int lanes = (int)address->lanes;
    if (address->is_indexed) {
        buffer_printf(out, "%s[%d + ", space, address->offset);
        print_scalar(address->index, out);
        buffer_putc(out, ']');
        if (lanes < 4)
            buffer_printf(out, " in units of %d", lanes);
        return;
    }

    int first = address->offset * lanes;
    unsigned lane = (unsigned)first % 4;
    buffer_printf(out, "%s[%d]", space, (first - (int)lane) / 4);
    print_lanes(PP_IDENTITY_SWIZZLE, (BIT(address->lanes) - 1) << lane, out);
}

static void print_varying(const pp_varying *unit, buffer *out)
{
    static const char *const sources[] = {
        [PP_FROM_VARYING] = "load",
        [PP_FROM_VARYING_BY_Z] = "divide_by_z",
        [PP_FROM_VARYING_BY_W] = "divide_by_w",
        [PP_FROM_REGISTER] = "move",
        [PP_FROM_REGISTER_BY_Z] = "divide_by_z",
        [PP_FROM_REGISTER_BY_W] = "divide_by_w",
        [PP_FROM_VARYING_CUBE] = "cube",
        [PP_FROM_REGISTER_CUBE] = "cube",
        [PP_FROM_REGISTER_NORMALIZED] = "normalize",
        [PP_FROM_FRAG_COORD] = "frag_coord",
        [PP_FROM_POINT_COORD] = "point_coord",
        [PP_FROM_FRONT_FACING] = "front_facing",
    };
    if (unit->destination == PP_REG_NONE)
        buffer_puts(out, "^varying = ");
    else
        print_destination(unit->destination, unit->mask, out);

    buffer_puts(out, sources[unit->source]);
    if (pp_source_is_register(unit->source))
        print_operand(&unit->operand, 15, NULL, out);
    else if (unit->source < PP_FROM_FRAG_COORD)
        print_address(" varying", &unit->address, out);
}

static void print_sampler(const pp_sampler *unit, buffer *out)
{
    buffer_printf(out, "^sampler = %s[%u", unit->is_cube ? "cube" : "texture", unit->number);
    if (unit->is_indexed) {
        buffer_puts(out, " + ");
        print_scalar(unit->index, out);
    }
    buffer_putc(out, ']');
    if (unit->has_lod) {
        buffer_puts(out, unit->lod_is_explicit ? " lod " : " bias ");
        print_scalar(unit->lod, out);
    }
}

static void print_unit(const pp_alu *unit, pp_field field, buffer *out)
{
    bool is_vector = field == PP_VMUL || field == PP_VADD;
    bool is_adder = field == PP_VADD || field == PP_SADD;
    const char *product = is_vector ? "^vmul" : "^smul";
    pp_op_info info = is_adder ? pp_add_op_info(unit->op) : pp_mul_op_info(unit->op);

    unsigned read = unit->mask ? unit->mask : 15;
    if (!is_vector)
        read = 1;
    else if (is_adder && (unit->op == PP_ADD_SUM3 || unit->op == PP_ADD_SUM4))
        read = unit->op == PP_ADD_SUM3 ? 7 : 15;

    if (unit->mask)
        print_destination(unit->destination, unit->mask, out);
    else
        buffer_printf(out, "%s = ", is_adder ? "nothing" : product);
    print_op(info.name, unit->modifier, out);
    if (is_adder && unit->op == PP_ADD_SELECT)
        buffer_puts(out, " ^smul");
    print_operand(&unit->a, unit->chains && !is_vector ? 0 : read, unit->chains ? product : NULL,
                  out);
    if (info.operand_count == 2)
        print_operand(&unit->b, read, NULL, out);
}

static void print_combine(const pp_combine *unit, buffer *out)
{
    print_destination(unit->destination, unit->mask, out);
    if (unit->form == PP_COMBINE_ATAN_FINISH) {
        buffer_puts(out, "atan_finish");
        print_operand(&unit->b, 7, NULL, out);
    } else if (unit->form == PP_COMBINE_MULTIPLY) {
        buffer_puts(out, "mul");
        print_operand(&unit->a, 1, NULL, out);
        print_operand(&unit->b, unit->mask, NULL, out);
    } else {
        print_op(pp_combine_op_name(unit->op), unit->modifier, out);
        print_operand(&unit->a, 1, NULL, out);
        if (unit->op == PP_ATAN2)
            print_operand(&unit->b, 1, NULL, out);
    }
}

static void print_store(const pp_store *unit, buffer *out)
{
    if (unit->kind != PP_STORE_STACK) {
        print_destination(unit->destination, unit->kind == PP_READ_COLOR ? 15 : 1, out);
        buffer_puts(out, unit->kind == PP_READ_COLOR ? "framebuffer_color" : "framebuffer_depth");
        return;
    }
    print_address("stack", &unit->address, out);
    buffer_puts(out, " = ");
    print_register(unit->source / 4, out);
    print_lanes(PP_IDENTITY_SWIZZLE, (BIT(unit->address.lanes) - 1) << unit->source % 4 & 15, out);
}

static void print_branch(const pp_branch *unit, buffer *out)
{
    static const char *const comparisons[] = {"never", ">", "==", ">=", "<", "!=", "<="};
    if (unit->discards) {
        buffer_puts(out, "discard");
        return;
    }
    if (unit->condition != PP_ALWAYS) {
        buffer_puts(out, "if ");
        print_scalar(unit->a, out);
        buffer_printf(out, " %s ", comparisons[unit->condition]);
        print_scalar(unit->b, out);
        buffer_putc(out, ' ');
    }
    buffer_printf(out, "goto %u", unit->target);
}

static void print_constant(const uint16_t lanes[4], buffer *out)
{
    for (unsigned lane = 0; lane < 4; lane++) {
        buffer_puts(out, lane == 0 ? "(" : ", ");
        buffer_put_float(out, half_from_bits(lanes[lane]), 16);
    }
    buffer_putc(out, ')');
}

static void print_field(const pp_instr *instr, pp_field field, buffer *out)
{
    switch (field) {
    case PP_VARYING:
        print_varying(&instr->varying, out);
        break;
    case PP_SAMPLER:
        print_sampler(&instr->sampler, out);
        break;
    case PP_LOAD:
        print_address(instr->load.from_stack ? "^load = stack" : "^load = uniform",
                      &instr->load.address, out);
        break;
    case PP_VMUL:
    case PP_SMUL:
    case PP_VADD:
    case PP_SADD:
        print_unit(pp_alu_of(instr, field), field, out);
        break;
    case PP_COMBINE:
        print_combine(&instr->combine, out);
        break;
    case PP_STORE:
        print_store(&instr->store, out);
        break;
    case PP_BRANCH:
        print_branch(&instr->branch, out);
        break;
    default:
        print_constant(instr->constants[field - PP_CONST0], out);
        break;
    }
}

void pp_print_instr(const pp_instr *instr, const char *indent, buffer *out)
{
    const char *start = "";
    for (unsigned fields = instr->fields; fields; fields &= fields - 1) {
        pp_field field = lowest_bit(fields);
        buffer_printf(out, "%s%-8s ", start, pp_field_name(field));
        print_field(instr, field, out);
        buffer_putc(out, '\n');
        start = indent;
    }
    if (instr->syncs && instr->stops)
        buffer_printf(out, "%ssync, stop\n", start);
    else if (instr->syncs || instr->stops)
        buffer_printf(out, "%s%s\n", start, instr->stops ? "stop" : "sync");
    else if (instr->fields == 0)
        buffer_puts(out, "nop\n");
}

bool pp_disassemble(const uint32_t *words, uint32_t word_count, buffer *out)
{
    pp_program code = pp_decode_program(out->memory, words, word_count);
    for (uint32_t i = 0; i < code.instrs.count; i++) {
        buffer_printf(out, "%4u: ", i);
        pp_print_instr(&code.instrs.items[i], "      ", out);
    }
    if (code.problem)
        buffer_printf(out, "%4u: (%s)\n", code.problem_number, code.problem);
    return !code.problem;
}
