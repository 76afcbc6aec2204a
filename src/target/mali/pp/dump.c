/* What --dump shows of the PP. Temporaries are t0, t1 and so on; u is a row of uniforms. */
#include "base/number.h"
#include "target/mali/pp/schedule.h"

static void put_lanes(buffer *out, unsigned swizzle, unsigned positions)
{
    buffer_putc(out, '.');
    FOR_EACH_BIT(position, positions)
        buffer_putc(out, "xyzw"[pp_swizzled_lane(swizzle, position)]);
}

static void put_constant(buffer *out, const pp_constant *constant, unsigned swizzle,
                         unsigned positions)
{
    const char *separator = "(";
    FOR_EACH_BIT(position, positions) {
        uint16_t bits = constant->lanes[pp_swizzled_lane(swizzle, position)];
        buffer_puts(out, separator);
        buffer_put_float(out, half_from_bits(bits), 16);
        separator = " ";
    }
    buffer_putc(out, ')');
}

static void put_source(buffer *out, const pp_graph *graph, pp_source source, unsigned positions)
{
    static const char fields[4][8] = {"const0", "const1", "sampler", "load"};
    buffer_puts(out, source.modifiers & SOURCE_NEGATED ? "-" : "");
    buffer_puts(out, source.modifiers & SOURCE_ABSOLUTE ? "|" : "");
    if (source.kind == SOURCE_CONSTANT) {
        put_constant(out, &graph->constants.items[source.index], source.swizzle, positions);
    } else {
        if (source.kind == SOURCE_FIELD)
            buffer_printf(out, "^%s", fields[source.index - PP_REG_CONST0]);
        else if (source.kind == SOURCE_CHAIN)
            buffer_puts(out, "^product");
        else
            buffer_printf(out, "%s%u",
                          source.kind == SOURCE_UNIFORM ? "u"
                          : source.kind == SOURCE_STACK ? "stack:t"
                                                        : "t",
                          (unsigned)source.index);
        put_lanes(out, source.swizzle, positions);
    }
    buffer_puts(out, source.modifiers & SOURCE_ABSOLUTE ? "|" : "");
}

static void put_details(buffer *out, const pp_node *node)
{
    static const char modifiers[4][12] = {"", ".saturate", ".positive", ".truncate"};
    static const char tests[8][4] = {"", ".gt", ".eq", ".ge", ".lt", ".ne", ".le", ""};
    buffer_puts(out, modifiers[node->modifier]);
    if (node->op == NODE_BRANCH || node->op == NODE_DISCARD)
        buffer_puts(out, tests[node->condition]);
    else if (node->op == NODE_SELECT)
        buffer_printf(out, ".%s", pp_node_infos[node->condition].name);
    else if (node->op == NODE_MUL && node->scale != 0)
        buffer_printf(out, ".shift%+d", node->scale < 4 ? node->scale : node->scale - 8);
    else if (node->op == NODE_SAMPLE)
        buffer_printf(out, " sampler=%u", node->sampler);

    if (node->op == NODE_SAMPLE || node->op == NODE_VARYING) {
        if (node->fetch.source != PP_FROM_VARYING)
            buffer_printf(out, " source=%u", node->fetch.source);
        unsigned address = node->fetch.lanes * node->fetch.offset;
        if (node->fetch.lanes != 0 && node->fetch.source < PP_FROM_FRAG_COORD)
            buffer_printf(out, " v%u.%c", address / 4, "xyzw"[address % 4]);
    }
}

static void put_node(buffer *out, const pp_graph *graph, const pp_node *node)
{
    if (node->mask) {
        buffer_printf(out, "%st%u", node->op == NODE_STORE ? "stack:" : "", (unsigned)node->dest);
        put_lanes(out, PP_IDENTITY_SWIZZLE, node->mask);
        buffer_puts(out, " = ");
    }
    buffer_puts(out, pp_info(node)->name);
    put_details(out, node);

    const char *separator = " ";
    for (unsigned i = 0; i < node->source_count; i++) {
        pp_source source = node->sources[i];
        if (source.kind == SOURCE_NONE)
            continue;
        unsigned positions = pp_is_one_lane(source.reads) ? 1 : ALL_LANES;
        if (i < pp_info(node)->lanewise && node->mask)
            positions = node->mask;
        buffer_puts(out, separator);
        put_source(out, graph, source, positions);
        separator = ", ";
    }
    buffer_putc(out, '\n');
}

static void put_block_head(buffer *out, const pp_graph *graph, const pp_block *block)
{
    buffer_printf(out, "block %u:", (unsigned)block->number);
    if (block->taken)
        buffer_printf(out, " branches to %u,", (unsigned)block->taken->number);
    if (block->next)
        buffer_printf(out, " goes on to %u\n", (unsigned)block->next->number);
    else
        buffer_puts(out, block == graph->discard ? " discards\n" : " stops\n");
}

void pp_dump_nodes(const pp_graph *graph, buffer *out)
{
    buffer_puts(out, "# PP nodes\n");
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const pp_block *block = graph->blocks.items[i];
        put_block_head(out, graph, block);
        for (uint32_t j = 0; j < block->nodes.count; j++) {
            buffer_puts(out, "    ");
            put_node(out, graph, &block->nodes.items[j]);
        }
    }
}

void pp_dump_schedule(const pp_graph *graph, const pp_schedule *schedule, buffer *out)
{
    buffer_puts(out, "# PP schedule\n");
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        put_block_head(out, graph, graph->blocks.items[i]);
        for (uint32_t at = schedule->starts[i]; at < schedule->starts[i + 1]; at++) {
            const pp_bundle *bundle = schedule->bundles.items[at];
            buffer_printf(out, "%5u%s", (unsigned)at, bundle->units ? "" : "\n");
            FOR_EACH_BIT(unit, bundle->units) {
                buffer_printf(out, "%*s%-8s ", unit == lowest_bit(bundle->units) ? 2 : 7, "",
                              pp_field_name((pp_field)unit));
                put_node(out, graph, bundle->nodes[unit]);
            }
        }
    }
}

void pp_dump_allocation(const pp_graph *graph, const pp_allocation *allocation, buffer *out)
{
    buffer_puts(out, "# PP allocation\n");
    for (uint32_t temp = 0; temp < graph->temps.count; temp++) {
        const pp_home *home = &allocation->homes[temp];
        if (graph->temps.items[temp].is_on_stack)
            buffer_printf(out, "    t%u: stack slot %d\n", (unsigned)temp,
                          (int)graph->temps.items[temp].address);
        if (!home->is_placed)
            continue;

        uint32_t first = UINT32_MAX;
        uint32_t last = 0;
        for (uint32_t i = home->first_range; i != 0; i = allocation->ranges.items[i - 1].next) {
            first = MIN(first, allocation->ranges.items[i - 1].first);
            last = MAX(last, allocation->ranges.items[i - 1].last);
        }
        buffer_printf(out, "    t%u", (unsigned)temp);
        put_lanes(out, PP_IDENTITY_SWIZZLE, home->lanes);
        buffer_printf(out, ": r%u", home->reg);
        put_lanes(out, home->places, home->lanes);
        buffer_printf(out, ", instructions %u to %u\n", (unsigned)first, (unsigned)last);
    }
}
