/* Encodes a schedule. Constants get their rows here: the scheduler has only made sure that no cycle
 * needs more than four. */
#include "base/number.h"
#include "target/mali/gp/rules.h"
#include "target/mali/gp/schedule.h"

enum {
    ROWS_SEARCHED = 32 /* the newest, which bounds the cost of packing */
};

typedef struct constant_row {
    gp_id lanes[4];
    unsigned count;
} constant_row;

typedef struct emitter {
    const gp_graph *graph;
    const gp_schedule *schedule;
    uint32_t first_constant_row;
    VEC(constant_row) rows;
} emitter;

static unsigned find_lane(const constant_row *row, gp_id constant)
{
    unsigned lane = 0;
    while (lane < row->count && row->lanes[lane] != constant)
        lane++;
    return lane;
}

/* The row that lacks the fewest of the constants, and has room for those. */
static uint32_t choose_row(emitter *e, const gp_id *constants, unsigned count)
{
    uint32_t best = e->rows.count;
    unsigned fewest = count + 1;
    uint32_t first = e->rows.count - MIN(e->rows.count, (uint32_t)ROWS_SEARCHED);
    for (uint32_t i = first; i < e->rows.count && fewest > 0; i++) {
        const constant_row *row = &e->rows.items[i];
        unsigned missing = 0;
        for (unsigned c = 0; c < count; c++)
            missing += find_lane(row, constants[c]) == row->count;
        if (missing < fewest && row->count + missing <= 4) {
            best = i;
            fewest = missing;
        }
    }
    if (best == e->rows.count)
        VEC_PUSH(e->graph->memory, &e->rows, (constant_row){{0}, 0});
    return best;
}

/* Returns the row, and in `lanes` where each of the cycle's constants lies in it. */
static uint32_t pack_constants(emitter *e, uint32_t time, uint8_t lanes[4])
{
    const gp_id *constants = e->schedule->cycles[time].constants;
    unsigned count = e->schedule->claims[time].constant_count;
    uint32_t number = choose_row(e, constants, count);
    constant_row *row = &e->rows.items[number];
    for (unsigned i = 0; i < count; i++) {
        lanes[i] = (uint8_t)find_lane(row, constants[i]);
        if (lanes[i] == row->count)
            row->lanes[row->count++] = constants[i];
    }
    return e->first_constant_row + number;
}

static gp_operand operand(unsigned code, const uint8_t lanes[4])
{
    return (gp_operand)(code / 4 == GP_LOAD_X / 4 ? GP_LOAD_X + (unsigned)lanes[code % 4] : code);
}

static void fill_units(gp_instr *instr, gp_claims claims, const gp_cycle *cycle,
                       const uint8_t lanes[4])
{
    instr->mul_op = claims.mul_op;
    FOR_EACH_BIT(unit, claims.units) {
        gp_work work = cycle->work[unit];
        gp_operand a = operand(work.a, lanes);
        gp_operand b = operand(work.b, lanes);
        if (unit <= GP_UNIT_ADD1) {
            instr->add_op = claims.add_op;
            instr->add[unit] = (gp_adder){a, b, work.negations & 1, work.negations & 2};
        } else if (unit <= GP_UNIT_MUL1) {
            instr->mul[unit - GP_UNIT_MUL0] = (gp_multiplier){a, b, work.negations != 0};
        } else if (unit == GP_UNIT_PASS) {
            instr->pass_op = work.op;
            instr->pass = a;
        } else {
            instr->complex_op = work.op;
            instr->complex = a;
        }
    }
}

static gp_instr make_instr(emitter *e, uint32_t time)
{
    gp_claims claims = e->schedule->claims[time];
    const gp_cycle *cycle = &e->schedule->cycles[time];
    gp_instr instr = gp_empty_instr;
    instr.port0_row = claims.port0 & ROW_NUMBER;
    instr.port0_is_attribute = claims.port0 & ROW_ATTRIBUTE;
    instr.port1_row = claims.port1 & ROW_NUMBER;

    uint8_t lanes[4] = {0, 1, 2, 3};
    unsigned address = claims.load >> LOAD_ADDRESS_SHIFT & 3;
    instr.load_address = address ? address : GP_PLAIN_LOAD;
    instr.load_row = claims.load == LOAD_CONSTANTS ? pack_constants(e, time, lanes)
                                                   : claims.load & (unsigned)LOAD_ROW;
    fill_units(&instr, claims, cycle, lanes);

    for (unsigned stored = cycle->stored_lanes; stored; stored &= stored - 1) {
        unsigned lane = lowest_bit(stored);
        unsigned row = cycle->store_rows[lane / 2];
        instr.stored[lane] = cycle->stored_units[lane];
        instr.store[lane / 2] = (gp_store){row & ROW_NUMBER, row & ROW_OUTPUT, row & ROW_MEMORY};
    }
    return instr;
}

/* A branch must land on an instruction, and a program must have one. */
static void pad_end(const gp_graph *graph, gp_schedule *schedule)
{
    bool needs_more = schedule->length == 0;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const gp_block *block = &graph->blocks.items[i];
        needs_more |= block->branch && schedule->block_starts[block->target] == schedule->length;
    }
    schedule->length += needs_more;
}

/* The next vertex's attributes may arrive once the last instruction that fetches one has run. If
 * that is in a loop, an idle fetch after the loop holds them back. */
static void delay_prefetch(const gp_graph *graph, gp_schedule *schedule)
{
    uint32_t after_fetches = schedule->length;
    while (after_fetches > 0 && !(schedule->claims[after_fetches - 1].port0 & ROW_ATTRIBUTE))
        after_fetches--;

    uint32_t time = 0;
    for (uint32_t i = 0; i < graph->loops.count; i++) {
        uint32_t end = schedule->block_starts[graph->loops.items[i].exit_block];
        if (schedule->block_starts[graph->loops.items[i].first_block] < after_fetches &&
            end >= after_fetches)
            time = MAX(time, end);
    }
    if (time == 0)
        return;
    uint32_t last_block = schedule->block_starts[graph->blocks.count - 1];
    time = MAX(time, last_block);
    while (time < schedule->length && schedule->claims[time].port0 != ROW_FREE)
        time++;
    schedule->claims[time].port0 = schedule->claims[after_fetches - 1].port0;
    schedule->length = MAX(schedule->length, time + 1);
}

void gp_close_schedule(const gp_graph *graph, gp_schedule *schedule)
{
    pad_end(graph, schedule);
    if (graph->loops.count > 0)
        delay_prefetch(graph, schedule);
}

static void emit_words(emitter *e, uint32_t *words, mali_gp_code *code)
{
    const gp_schedule *schedule = e->schedule;
    uint32_t block = 0;
    for (uint32_t time = 0; time < schedule->length; time++) {
        gp_instr instr = make_instr(e, time);
        while (block < e->graph->blocks.count && schedule->block_starts[block + 1] <= time + 1) {
            const gp_block *ended = &e->graph->blocks.items[block++];
            if (ended->branch) {
                instr.branches = true;
                instr.target = schedule->block_starts[ended->target];
            }
        }
        if (instr.port0_is_attribute)
            code->prefetch = time;
        if (instr.load_row >= GP_MEMORY_ROWS)
            continue; /* the caller sees that there are too many rows */
        assert(!gp_broken_rule(&instr));
        gp_encode(&instr, words + time * GP_INSTR_WORDS);
    }
}

void gp_emit(const gp_graph *graph, const gp_schedule *schedule, uint32_t first_constant_row,
             mali_gp_code *code)
{
    arena *lasting = &graph->ctx->memory;
    emitter e = {graph, schedule, first_constant_row, {0}};
    *code = (mali_gp_code){.word_count = schedule->length * GP_INSTR_WORDS};
    uint32_t *words = ARENA_ARRAY(lasting, uint32_t, code->word_count);
    emit_words(&e, words, code);
    code->words = words;

    float *constants = ARENA_ARRAY(lasting, float, 4 * e.rows.count);
    for (uint32_t row = 0; row < e.rows.count; row++) {
        for (unsigned lane = 0; lane < e.rows.items[row].count; lane++)
            constants[4 * row + lane] =
                float_from_bits(graph->nodes.items[e.rows.items[row].lanes[lane]].place);
    }
    code->constants = constants;
    code->constant_rows = e.rows.count;
}
