/* What --dump shows of the GP's back end. */
#include "base/number.h"
#include "target/mali/gp/schedule.h"

static void print_lane(buffer *out, const char *space, uint32_t place)
{
    buffer_printf(out, "%s%u.%c", space, place / 4, "xyzw"[place % 4]);
}

static void print_value(const gp_graph *graph, gp_id id, buffer *out)
{
    const gp_node *node = &graph->nodes.items[id];
    if (node->op == NODE_CONSTANT)
        buffer_put_float(out, float_from_bits(node->place), 32);
    else if (node->op == NODE_UNIFORM || node->op == NODE_ATTRIBUTE)
        print_lane(out, gp_node_infos[node->op].name, node->place);
    else
        buffer_printf(out, "%c%u", node->op == NODE_VARIABLE ? '$' : '%', id);
}

static void print_node(const gp_graph *graph, gp_id id, buffer *out)
{
    const gp_node *node = &graph->nodes.items[id];
    if (node->op == NODE_BRANCH) {
        buffer_printf(out, "branch to block %u if ", graph->blocks.items[node->block].target);
    } else if (node->op == NODE_OUTPUT) {
        print_lane(out, "output", node->place);
        buffer_puts(out, " = ");
    } else if (node->op == NODE_WRITE) {
        buffer_printf(out, "$%u = ", node->place);
    } else if (node->op == NODE_SAVE) {
        buffer_printf(out, "save to lane %c: ", "xyzw"[node->place]);
    } else {
        buffer_printf(out, "%%%u = %s ", id, gp_node_infos[node->op].name);
    }
    if (node->op == NODE_INDEXED) {
        print_lane(out, "uniform", node->place);
        buffer_puts(out, ", ");
    }
    for (unsigned i = 0; i < node->source_count; i++) {
        buffer_printf(out, "%s%s", i > 0 ? ", " : "", node->negations & BIT(i) ? "-" : "");
        print_value(graph, node->sources[i], out);
    }
    buffer_putc(out, '\n');
}

void gp_dump_nodes(const gp_graph *graph, buffer *out)
{
    buffer_puts(out, "# GP nodes\n");
    for (uint32_t number = 0; number < graph->blocks.count; number++) {
        const gp_block *block = &graph->blocks.items[number];
        buffer_printf(out, "block %u:\n", number);
        for (uint32_t i = 0; i < block->node_count + (block->branch != 0); i++) {
            buffer_puts(out, "    ");
            print_node(graph, i < block->node_count ? block->nodes[i] : block->branch, out);
        }
    }
}

void gp_dump_schedule(const gp_graph *graph, const gp_schedule *schedule, buffer *out)
{
    buffer_puts(out, "# GP schedule: the value that each unit gives; * is a step towards one\n");
    for (uint32_t time = 0; time < schedule->length; time++) {
        buffer_printf(out, "%4u:", time);
        for (unsigned units = schedule->claims[time].units; units; units &= units - 1) {
            gp_id result = schedule->cycles[time].work[lowest_bit(units)].result;
            buffer_printf(out, "  %s ", gp_unit_name(lowest_bit(units)));
            if (result)
                print_value(graph, result, out);
            else
                buffer_putc(out, '*');
        }
        buffer_putc(out, '\n');
    }
}

void gp_dump_allocation(const gp_graph *graph, const gp_schedule *schedule, buffer *out)
{
    buffer_puts(out, "# GP allocation: values that are not listed are only forwarded\n");
    for (gp_id id = 1; id < graph->nodes.count; id++) {
        const gp_placement *place = &schedule->placements[id];
        if (place->home != HOME_PORT || !(place->row & ROW_REGISTER))
            continue;
        buffer_puts(out, "    ");
        print_value(graph, id, out);
        print_lane(out, " in register", 4U * (place->row & ROW_NUMBER) + place->lane);
        buffer_putc(out, '\n');
    }
}
