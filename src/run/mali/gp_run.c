/* Runs GP code for one vertex. The loader has made sure that every forwarded operand exists.
 *
 * The bit patterns between the steps of a complex function are unknown, so such a value carries
 * the function's input and a note of how far it has come, and fits only the next step. */
#include "base/portable_math.h"
#include "run/drawing_limit.h"
#include "run/mali/gp.h"

typedef enum value_kind {
    NUMBER,
    TOO_SOON, /* fetched while a store to it was under way */
    EXP2_INPUT,
    FIRST_STEP,  /* from the complex unit */
    SECOND_STEP, /* from complex2 */
    RAW_LOG2,
} value_kind;

typedef struct gp_value {
    float number;
    uint8_t kind; /* value_kind */
    uint8_t op;   /* of a first step: gp_complex_op */
} gp_value;

/* A lane of a register or of memory. */
typedef struct cell {
    float number;
    uint32_t ready; /* the time from which it can be read */
} cell;

/* What one instruction leaves for the next two. */
typedef struct results {
    gp_value units[GP_UNIT_NONE];
    gp_value port0[4];
} results;

typedef struct processor {
    const gp_code *code;
    const gp_instr *instr;
    uint32_t time; /* instructions executed */
    mali_rows attributes;
    mali_rows uniforms;
    mali_row *outputs;
    cell registers[GP_REGISTER_ROWS][4];
    cell addresses[4];
    cell (*memory)[4]; /* only if the code writes any */
    results history[4];
} processor;

_Noreturn static void fault(const processor *gp, const char *problem)
{
    gp_fault(gp->code, (uint32_t)(gp->instr - gp->code->instrs), problem);
}

static gp_value number(float value)
{
    return (gp_value){.number = value};
}

static results *results_back(processor *gp, unsigned age)
{
    return &gp->history[(gp->time - age) % COUNT_OF(gp->history)];
}

static gp_value read_cell(const processor *gp, cell source)
{
    return (gp_value){.number = source.number, .kind = gp->time < source.ready ? TOO_SOON : NUMBER};
}

/* The value as the input of arithmetic. */
static float use(const processor *gp, gp_value value)
{
    if (value.kind == TOO_SOON)
        fault(gp, "it reads a value too soon after its store");
    if (value.kind != NUMBER)
        fault(gp, "it uses a step of a complex function as a number");
    if (is_undefined(value.number))
        fault(gp, "it computes with a value that was never written");
    return value.number;
}

static uint32_t add_address(const processor *gp, unsigned row, unsigned address_register)
{
    float offset = use(gp, read_cell(gp, gp->addresses[address_register]));
    if (!is_address(offset))
        fault(gp, "an address is not a whole number");
    return row + (uint32_t)(int32_t)offset;
}

static gp_value load(const processor *gp, unsigned lane)
{
    uint32_t row = gp->instr->load_row;
    if (gp->instr->load_address != GP_PLAIN_LOAD)
        row = add_address(gp, row, gp->instr->load_address);
    if (gp->memory && row >= gp->uniforms.count && row < GP_MEMORY_ROWS)
        return read_cell(gp, gp->memory[row][lane]);
    return number(read_lane(gp->uniforms, row, lane));
}

static gp_value fetch(processor *gp, gp_operand operand)
{
    unsigned lane = operand % 4;
    if (operand < GP_PORT1_X)
        return results_back(gp, 0)->port0[lane];
    if (operand < GP_LOAD_X)
        return read_cell(gp, gp->registers[gp->instr->port1_row][lane]);
    if (operand < GP_ADD0_BACK1)
        return load(gp, lane);
    if (operand >= GP_PORT0_BACK1_X)
        return results_back(gp, 1)->port0[lane];

    unsigned age;
    gp_unit unit = gp_forwarded_unit(operand, &age);
    return results_back(gp, age)->units[unit];
}

static float operand_value(processor *gp, gp_operand operand, bool negates)
{
    float value = use(gp, fetch(gp, operand));
    return negates ? -value : value;
}

static gp_value move(processor *gp, gp_operand operand, bool negates)
{
    gp_value value = fetch(gp, operand);
    if (value.kind == TOO_SOON || value.kind == RAW_LOG2 || (negates && value.kind != NUMBER))
        use(gp, value);
    if (negates)
        value.number = -value.number;
    return value;
}

static gp_value run_adder(processor *gp, const gp_adder *adder)
{
    gp_add_op op = gp->instr->add_op;
    if (adder->b == GP_IDENTITY) {
        /* Adding +0 loses the sign of a zero. */
        gp_value value = move(gp, adder->a, adder->negates_a);
        if (!adder->negates_b && value.number == 0)
            value.number = 0;
        return value;
    }

    float a = operand_value(gp, adder->a, adder->negates_a);
    if (op == GP_FLOOR || op == GP_SIGN)
        return number(op == GP_FLOOR ? floorf(a) : (float)((a > 0) - (a < 0)));

    float b = operand_value(gp, adder->b, adder->negates_b);
    switch (op) {
    case GP_GE:
        return number((float)(a >= b));
    case GP_LT:
        return number((float)(a < b));
    case GP_MIN:
        return number(fminf(a, b));
    case GP_MAX:
        return number(fmaxf(a, b));
    default:
        return number(a + b);
    }
}

static gp_value run_multiplier(processor *gp, const gp_multiplier *multiplier)
{
    if (multiplier->b == GP_IDENTITY)
        return move(gp, multiplier->a, multiplier->negates);
    return number(operand_value(gp, multiplier->a, multiplier->negates) *
                  operand_value(gp, multiplier->b, false));
}

static gp_value run_select(processor *gp)
{
    const gp_multiplier *mul = gp->instr->mul;
    float condition = operand_value(gp, mul[0].b, false);
    if (condition != 0 && condition != 1)
        fault(gp, "the condition of a select is neither 0 nor 1");

    gp_value if_false = move(gp, mul[0].a, false);
    gp_value if_true = move(gp, mul[1].a, false);
    return condition != 0 ? if_true : if_false;
}

/* A move through an adder may have changed the sign of a zero. */
static bool is_step(gp_value value, value_kind kind, float input)
{
    return value.kind == kind && (value.number == input || (isnan(value.number) && isnan(input)));
}

static gp_value run_complex2(processor *gp)
{
    gp_value input = fetch(gp, gp->instr->mul[0].a);
    if (input.kind != EXP2_INPUT)
        use(gp, input);
    if (!is_step(fetch(gp, gp->instr->mul[0].b), input.kind, input.number))
        fault(gp, "complex2 has two different operands");
    return (gp_value){.number = input.number, .kind = SECOND_STEP};
}

static gp_value run_complex1(processor *gp)
{
    const gp_multiplier *mul = gp->instr->mul;
    gp_value first = fetch(gp, mul[0].a);
    gp_value first_again = fetch(gp, mul[1].a);
    float x = first.number;
    if (first.kind != FIRST_STEP || !is_step(first_again, FIRST_STEP, x) ||
        first_again.op != first.op || !is_step(fetch(gp, mul[0].b), SECOND_STEP, x) ||
        !is_step(fetch(gp, mul[1].b), first.op == GP_EXP2 ? EXP2_INPUT : NUMBER, x))
        fault(gp, "the operands of complex1 are not the steps of one function");

    switch (first.op) {
    case GP_EXP2:
        return number((float)portable_exp2(x));
    case GP_LOG2:
        return (gp_value){.number = (float)portable_log2(x), .kind = RAW_LOG2};
    case GP_RSQRT:
        return number((float)(1 / sqrt((double)x)));
    default:
        return number(1 / x);
    }
}

static void run_multipliers(processor *gp, gp_value *units)
{
    const gp_instr *instr = gp->instr;
    if (instr->mul_op == GP_SELECT) {
        units[GP_UNIT_MUL0] = run_select(gp);
        return;
    }
    if (instr->mul_op == GP_COMPLEX1) {
        units[GP_UNIT_MUL0] = run_complex1(gp);
        return;
    }

    if (instr->mul_op == GP_COMPLEX2)
        units[GP_UNIT_MUL0] = run_complex2(gp);
    else if (instr->mul[0].a != GP_NONE)
        units[GP_UNIT_MUL0] = run_multiplier(gp, &instr->mul[0]);
    if (instr->mul[1].a != GP_NONE)
        units[GP_UNIT_MUL1] = run_multiplier(gp, &instr->mul[1]);
}

static gp_value run_pass_unit(processor *gp)
{
    gp_operand operand = gp->instr->pass;
    switch (gp->instr->pass_op) {
    case GP_PREEXP2:
        return (gp_value){.number = operand_value(gp, operand, false), .kind = EXP2_INPUT};
    case GP_POSTLOG2:
        if (fetch(gp, operand).kind != RAW_LOG2)
            fault(gp, "postlog2 does not follow the steps of log2");
        return number(fetch(gp, operand).number);
    case GP_CLAMP:
        return number(fminf(fmaxf(operand_value(gp, operand, false), use(gp, load(gp, 0))),
                            use(gp, load(gp, 1))));
    default:
        return move(gp, operand, false);
    }
}

static gp_value run_complex(processor *gp)
{
    gp_complex_op op = gp->instr->complex_op;
    if (op == GP_COMPLEX_MOVE)
        return move(gp, gp->instr->complex, false);

    gp_value input = fetch(gp, gp->instr->complex);
    if (op != GP_EXP2)
        use(gp, input);
    else if (input.kind != EXP2_INPUT)
        fault(gp, "exp2 does not follow preexp2");

    if (op >= GP_SET_ADDRESS0) {
        unsigned delay = op == GP_SET_ADDRESS0 ? 0 : GP_ADDRESS_DELAY;
        gp->addresses[op - GP_SET_ADDRESS0] = (cell){input.number, gp->time + delay};
    }
    return (gp_value){.number = input.number, .kind = FIRST_STEP, .op = (uint8_t)op};
}

static void store(processor *gp, unsigned lane, gp_value value)
{
    const gp_store *place = &gp->instr->store[lane / 2];
    if (value.kind != NUMBER)
        fault(gp, "it stores a step of a complex function");

    if (place->to_output) {
        gp->outputs[place->row].lanes[lane] = value.number;
    } else if (place->to_memory) {
        uint32_t row = add_address(gp, 0, 0);
        if (row < gp->uniforms.count || row >= GP_MEMORY_ROWS)
            fault(gp, "it stores over a uniform, or outside memory");
        gp->memory[row][lane] = (cell){value.number, gp->time + GP_MEMORY_DELAY};
    } else {
        gp->registers[place->row][lane] = (cell){value.number, gp->time + GP_REGISTER_DELAY};
    }
}

/* Returns whether it branches. */
static bool execute(processor *gp)
{
    const gp_instr *instr = gp->instr;
    results *now = results_back(gp, 0);
    for (unsigned lane = 0; lane < 4; lane++) {
        now->port0[lane] = instr->port0_is_attribute
                               ? number(read_lane(gp->attributes, instr->port0_row, lane))
                               : read_cell(gp, gp->registers[instr->port0_row][lane]);
    }

    for (unsigned i = 0; i < 2; i++) {
        if (instr->add[i].a != GP_NONE)
            now->units[GP_UNIT_ADD0 + i] = run_adder(gp, &instr->add[i]);
    }
    run_multipliers(gp, now->units);
    if (instr->pass != GP_NONE)
        now->units[GP_UNIT_PASS] = run_pass_unit(gp);
    if (instr->complex_op != GP_COMPLEX_IDLE)
        now->units[GP_UNIT_COMPLEX] = run_complex(gp);

    for (unsigned lane = 0; lane < 4; lane++) {
        if (instr->stored[lane] != GP_UNIT_NONE)
            store(gp, lane, now->units[instr->stored[lane]]);
    }
    return instr->branches && use(gp, now->units[GP_UNIT_PASS]) != 0;
}

static void undefine(cell (*rows)[4], uint32_t count)
{
    for (uint32_t i = 0; i < 4 * count; i++)
        rows[i / 4][i % 4] = (cell){undefined_value(), 0};
}

uint32_t gp_run(const gp_code *code, mali_rows memory, mali_rows attributes,
                mali_row outputs[GP_OUTPUT_ROWS])
{
    cell temporaries[GP_MEMORY_ROWS][4];
    processor gp = {.code = code, .attributes = attributes, .uniforms = memory, .outputs = outputs};
    undefine(gp.registers, GP_REGISTER_ROWS);
    undefine(&gp.addresses, 1);
    if (code->writes_memory) {
        undefine(temporaries, GP_MEMORY_ROWS);
        gp.memory = temporaries;
    }
    for (unsigned row = 0; row < GP_OUTPUT_ROWS; row++)
        outputs[row] = undefined_row();

    for (uint32_t next = 0; next < code->count; gp.time++) {
        gp.instr = &code->instrs[next];
        if (gp.time == code->ctx->limits.steps)
            fail_past_steps(code->ctx, "the vertex shader");
        next = execute(&gp) ? gp.instr->target : next + 1;
    }
    return gp.time;
}
