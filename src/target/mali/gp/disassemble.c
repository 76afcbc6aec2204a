/* GP listings. Fetches are shown where they are used: a0.x is an attribute, r0.x a register, m0.x
 * memory. add0@1 is the result of add0 one instruction back, and o0.x an output. */
#include "target/mali/gp/isa.h"

static const char lane_names[] = "xyzw";

typedef struct printer {
    const gp_instr *instr;
    buffer *out;
    bool is_empty;
} printer;

static void start_item(printer *p)
{
    if (!p->is_empty)
        buffer_puts(p->out, "; ");
    p->is_empty = false;
}

static void print_operand(printer *p, gp_operand operand, bool negates)
{
    static const char *const results[] = {"add0@1", "add1@1", "mul0@1",    "mul1@1",
                                          "pass@1", "none",   "complex@1", "pass@2",
                                          "add0@2", "add1@2", "mul0@2",    "mul1@2"};
    const gp_instr *instr = p->instr;
    char lane = lane_names[operand % 4];

    buffer_puts(p->out, negates ? " -" : " ");
    if (operand < GP_PORT1_X)
        buffer_printf(p->out, "%c%u.%c", instr->port0_is_attribute ? 'a' : 'r', instr->port0_row,
                      lane);
    else if (operand < GP_PORT1_X + 4)
        buffer_printf(p->out, "r%u.%c", instr->port1_row, lane);
    else if (operand >= GP_PORT0_BACK1_X)
        buffer_printf(p->out, "port0@1.%c", lane);
    else if (operand >= GP_ADD0_BACK1)
        buffer_puts(p->out, results[operand - GP_ADD0_BACK1]);
    else if (instr->load_address == GP_PLAIN_LOAD)
        buffer_printf(p->out, "m%u.%c", instr->load_row, lane);
    else
        buffer_printf(p->out, "m[%u + address%u].%c", instr->load_row, instr->load_address, lane);
}

static void start_unit(printer *p, gp_unit unit, const char *op)
{
    start_item(p);
    buffer_printf(p->out, "%s = %s", gp_unit_name(unit), op);
}

static void print_adder(printer *p, unsigned number)
{
    const gp_adder *adder = &p->instr->add[number];
    gp_add_op op = p->instr->add_op;
    if (adder->a == GP_NONE)
        return;

    bool moves = op == GP_ADD && adder->b == GP_IDENTITY;
    start_unit(p, GP_UNIT_ADD0 + number, moves ? "move" : gp_add_op_name(op));
    print_operand(p, adder->a, adder->negates_a);
    if (!moves && op != GP_FLOOR && op != GP_SIGN)
        print_operand(p, adder->b, adder->negates_b);
}

static void print_multiplier(printer *p, unsigned number, gp_mul_op op)
{
    const gp_multiplier *multiplier = &p->instr->mul[number];
    if (multiplier->a == GP_NONE)
        return;

    bool moves = op == GP_MUL && multiplier->b == GP_IDENTITY;
    start_unit(p, GP_UNIT_MUL0 + number, moves ? "move" : gp_mul_op_name(op));
    print_operand(p, multiplier->a, multiplier->negates);
    if (!moves)
        print_operand(p, multiplier->b, false);
}

static void print_multipliers(printer *p)
{
    const gp_multiplier *mul = p->instr->mul;
    gp_mul_op op = p->instr->mul_op;
    if (op == GP_SELECT) {
        start_unit(p, GP_UNIT_MUL0, "select");
        print_operand(p, mul[0].b, false);
        print_operand(p, mul[1].a, false);
        print_operand(p, mul[0].a, false);
        return;
    }

    print_multiplier(p, 0, op);
    if (op == GP_COMPLEX1) {
        print_operand(p, mul[1].a, false);
        print_operand(p, mul[1].b, false);
    } else {
        print_multiplier(p, 1, GP_MUL);
    }
}

static void print_stores(printer *p)
{
    for (unsigned lane = 0; lane < 4; lane++) {
        const gp_store *store = &p->instr->store[lane / 2];
        if (p->instr->stored[lane] == GP_UNIT_NONE)
            continue;

        start_item(p);
        if (store->to_memory)
            buffer_puts(p->out, "m[address0]");
        else
            buffer_printf(p->out, "%c%u", store->to_output ? 'o' : 'r', store->row);
        buffer_printf(p->out, ".%c = %s", lane_names[lane], gp_unit_name(p->instr->stored[lane]));
    }
}

void gp_print_instr(const gp_instr *instr, buffer *out)
{
    printer p = {instr, out, true};

    /* A fetch that only the next instruction reads would otherwise not show. */
    bool reads_port0 = gp_operands_read(instr) & 15;
    if (!reads_port0 && (instr->port0_is_attribute || instr->port0_row != 0)) {
        start_item(&p);
        buffer_printf(out, "port0 = %c%u", instr->port0_is_attribute ? 'a' : 'r', instr->port0_row);
    }

    print_adder(&p, 0);
    print_adder(&p, 1);
    print_multipliers(&p);
    if (instr->pass != GP_NONE) {
        start_unit(&p, GP_UNIT_PASS, gp_pass_op_name(instr->pass_op));
        print_operand(&p, instr->pass, false);
        for (unsigned lane = 0; lane < 2 && instr->pass_op == GP_CLAMP; lane++)
            print_operand(&p, GP_LOAD_X + lane, false);
    }
    if (instr->complex_op != GP_COMPLEX_IDLE) {
        start_unit(&p, GP_UNIT_COMPLEX, gp_complex_op_name(instr->complex_op));
        print_operand(&p, instr->complex, false);
    }
    print_stores(&p);
    if (instr->branches) {
        start_item(&p);
        buffer_printf(out, "if pass goto %u", instr->target);
    }
    if (p.is_empty)
        buffer_puts(out, "nop");
}

bool gp_disassemble(const uint32_t *words, uint32_t word_count, buffer *out)
{
    bool decodes = true;
    for (uint32_t start = 0; start < word_count; start += GP_INSTR_WORDS) {
        gp_instr instr;
        const char *problem = word_count - start < GP_INSTR_WORDS
                                  ? "the code ends inside the instruction"
                                  : gp_decode(words + start, &instr);
        buffer_printf(out, "%4u: ", start / GP_INSTR_WORDS);
        if (problem) {
            buffer_printf(out, "(%s)", problem);
            decodes = false;
        } else {
            gp_print_instr(&instr, out);
        }
        buffer_putc(out, '\n');
    }
    return decodes;
}
