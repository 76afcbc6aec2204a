/* Random functions and stages, and the script around them. Declared in script.h. */
#include "random/statement.h"

static node *random_function(writer *w)
{
    generator *g = &w->g;
    static const char *const words[] = {"", "inout ", "out "};
    function made = {.name = new_name(w, 'f'), .result = random_type(w)};
    made.parameter_count = roll(&g->dice, MAX_PARAMETERS + 1);

    uint32_t outer_count = g->variables.count;
    buffer parameters = {.memory = g->memory};
    node *first_stores = new_list(w);
    for (unsigned i = 0; i < made.parameter_count; i++) {
        const ir_type *type = made.parameters[i] = random_type(w);
        direction way = made.directions[i] = (direction)(roll(&g->dice, 5) / 2);
        const char *name = new_name(w, 'p');
        buffer_printf(&parameters, "%s%s%s %s", i ? ", " : "", words[way], type_name(w, type),
                      name);
        if (way == DIRECTION_OUT) {
            node *value = random_value(g, type, SMALL_RANGE);
            add_child(g, first_stores, add_child(g, new_node(g, "%s = @;\n", name), value));
        }
        declare(w, name, type, SMALL_RANGE, true);
    }

    node *definition = new_node(g, "\n%s %s(%s)\n{\n@@return @;\n}\n", type_name(w, made.result),
                                made.name, buffer_string(&parameters));
    w->result = made.result;
    w->statements_left = 1 + roll(&g->dice, 5);
    add_child(g, definition, first_stores);
    add_child(g, definition, random_block(w, w->statements_left));
    add_child(g, definition, random_value(g, made.result, SMALL_RANGE));
    w->result = NULL;
    g->variables.count = outer_count;
    VEC_PUSH(g->memory, &w->functions, made);
    return optional(definition);
}

static void set_uniform(writer *w, const node *declaration, const char *name, const ir_type *type)
{
    generator *g = &w->g;
    for (uint32_t i = 0; !ir_type_is_numeric(type) && i < type->length; i++) {
        const char *part = type->base == IR_STRUCT
                               ? arena_printf(g->memory, "%s.%s", name, type->members[i].name)
                               : arena_printf(g->memory, "%s[%u]", name, i);
        set_uniform(w, declaration, part, ir_part_type(type, i));
    }
    if (!ir_type_is_numeric(type))
        return;

    bool is_bool = type->base == IR_BOOL;
    const ir_type *set_as = is_bool ? ir_vector_type(IR_INT, type->lanes) : type;
    buffer values = {.memory = g->memory};
    for (uint32_t i = 0; i < type->scalars; i++)
        buffer_printf(&values, " %s", random_number(g, set_as->base, range_for(type, SMALL_RANGE)));
    node *command = new_node(g, "uniform %s %s%s\n", set_as->name, name, buffer_string(&values));
    command->owner = declaration;
    add_child(g, w->commands, command);
}

static void add_globals(writer *w, node *stage)
{
    generator *g = &w->g;
    for (unsigned left = roll(&g->dice, 3); left > 0; left--) {
        /* With no variable in scope, a value is constant. */
        const ir_type *type = random_type(w);
        bool is_constant = one_in(&g->dice, 2);
        const char *name = new_name(w, 'g');
        node *declaration =
            new_node(g, "%s%s %s = @;\n", is_constant ? "const " : "", type_name(w, type), name);
        generator bare = *g;
        bare.dice = seed_dice(roll_bits(&g->dice));
        bare.variables.count = 0;
        bare.is_fragment = false;
        add_child(g, declaration, random_value(&bare, type, SMALL_RANGE));
        add_child(g, stage, optional(declaration));
        declare(w, name, type, SMALL_RANGE, !is_constant);
    }
    for (unsigned left = 1 + roll(&g->dice, 3); left > 0; left--) {
        const ir_type *type = random_type(w);
        const char *name = new_name(w, 'u');
        node *declaration = optional(new_node(g, "uniform %s %s;\n", type_name(w, type), name));
        add_child(g, stage, declaration);
        declare(w, name, type, SMALL_RANGE, false);
        set_uniform(w, declaration, name, type);
    }
}

static node *begin_stage(writer *w, bool is_fragment)
{
    generator *g = &w->g;
    g->is_fragment = is_fragment;
    g->variables.count = 0;
    g->depth_limit = 1 + roll(&g->dice, 3);
    g->operations = one_in(&g->dice, 3) ? UINT64_MAX : roll_bits(&g->dice);
    for (unsigned thinnings = roll(&g->dice, 3); thinnings > 0; thinnings--)
        g->operations &= roll_bits(&g->dice);
    g->literal_odds = 3U << roll(&g->dice, 3);
    w->is_terse = one_in(&g->dice, 2);
    w->functions.count = 0;
    w->is_straight = one_in(&g->dice, 8);

    node *stage = new_list(w);
    add_child(g, stage,
              new_node(g, "\n[%s shader]\n#version %d\n", is_fragment ? "fragment" : "vertex",
                       g->is_modern ? 430 : 120));
    node *record =
        new_node(g, "struct Record { %s a; %s b; };\n", type_name(w, w->record->members[0].type),
                 type_name(w, w->record->members[1].type));
    add_child(g, stage, optional(record));
    add_child(g, stage, new_node(g, "vec4 sum;\n"));
    add_child(g, stage, optional(new_node(g, "uniform int zero;\n")));
    add_globals(w, stage);
    return stage;
}

/* Three variables of one type, and `crowd` vectors to use up the registers, stay live throughout.
 */
static void end_stage(writer *w, node *stage, node *start, unsigned size, unsigned crowd)
{
    generator *g = &w->g;
    for (unsigned left = roll(&g->dice, MIN(size / 3 + 1, 4)); left > 0; left--)
        add_child(g, stage, random_function(w));

    uint32_t outer_count = g->variables.count;
    node *body = new_list(w);
    const ir_type *common = random_value_type(w);
    for (unsigned i = 0; i < 3 + crowd; i++) {
        const ir_type *type = i < 3 ? common : ir_vector_type(IR_FLOAT, 3 + roll(&g->dice, 2));
        add_child(g, body, optional(random_declaration(w, type)));
    }
    w->statements_left = size;
    add_child(g, body, random_block(w, size));
    observe_variables(w, body, outer_count);

    node *entry = new_node(g, "\nvoid main()\n{\n@@%s}\n", w->finish);
    add_child(g, stage, add_child(g, add_child(g, entry, start), body));
}

static void add_varying(writer *w, node *stage, node *start)
{
    generator *g = &w->g;
    const ir_type *type = ir_vector_type(IR_FLOAT, 1 + roll(&g->dice, 4));
    if (one_in(&g->dice, 6))
        type = one_in(&g->dice, 2) ? ir_array_type(g->memory, type, 2)
                                   : ir_matrix_type(IR_FLOAT, 2, 2);
    const char *name = new_name(w, 'v');
    node *declaration =
        new_node(g, "%s %s %s;\n", g->is_modern ? "out" : "varying", type_name(w, type), name);
    add_child(g, stage, optional(declaration));

    node *store = new_node(g, "%s = @;\n", name);
    store->owner = declaration;
    add_child(g, start, add_child(g, store, random_value(g, type, SMALL_RANGE)));
    VEC_PUSH(g->memory, &w->varyings, (variable){name, type, SMALL_RANGE, true, 0});
    VEC_PUSH(g->memory, &w->varying_declarations, declaration);
}

static node *random_vertex_stage(writer *w, bool is_large)
{
    generator *g = &w->g;
    node *stage = begin_stage(w, false);
    const char *in = g->is_modern ? "in" : "attribute";
    add_child(g, stage,
              new_node(g, "%s vec2 place;\n%s vec4 noise;\n%s vec4 vertex_sum;\n", in, in,
                       g->is_modern ? "out" : "varying"));
    declare(w, "place", ir_vector_type(IR_FLOAT, 2), (range){1, 2}, false);
    declare(w, "noise", ir_vector_type(IR_FLOAT, 4), SMALL_RANGE, false);

    node *start = new_list(w);
    add_child(g, start, new_node(g, "gl_Position = vec4(place, 0.0, 1.0);\nsum = vec4(0.0);\n"));
    add_child(g, start, optional(new_node(g, "sum = fract(noise * 0.0625);\n")));
    for (unsigned left = roll(&g->dice, 4); left > 0; left--)
        add_varying(w, stage, start);
    for (uint32_t i = 0; i < w->varyings.count; i++)
        VEC_PUSH(g->memory, &g->variables, w->varyings.items[i]);

    w->finish = "vertex_sum = sum;\n";
    unsigned size = 1 + roll(&g->dice, is_large ? (g->is_modern ? 32 : 20) : 2);
    end_stage(w, stage, start, size, is_large && one_in(&g->dice, 3) ? roll(&g->dice, 8) : 0);
    return stage;
}

/* Each pixel has its own part of a storage buffer, which it knows by two names. */
static void add_buffer(writer *w, node *stage, node *start)
{
    generator *g = &w->g;
    static const char *const layouts[] = {"std140", "std430", "std430, row_major"};
    const char *layout = layouts[roll(&g->dice, COUNT_OF(layouts))];
    const ir_type *type = random_type(w);
    const char *name = type_name(w, type);
    node *declaration = new_node(g,
                                 "layout(binding = 0, %s) coherent buffer Slots { %s slots[]; };\n"
                                 "layout(binding = 0, %s) coherent buffer Twins { %s twins[]; };\n"
                                 "int pixel;\n",
                                 layout, name, layout, name);
    add_child(g, stage, optional(declaration));

    node *store =
        new_node(g, "pixel = int(gl_FragCoord.x) + %d * int(gl_FragCoord.y);\nslots[pixel] = @;\n",
                 WINDOW_WIDTH);
    store->owner = declaration;
    add_child(g, start, add_child(g, store, random_value(g, type, SMALL_RANGE)));
    declare(w, "slots[pixel]", type, SMALL_RANGE, true);
    declare(w, "twins[pixel]", type, SMALL_RANGE, true);

    node *command = new_node(g, "ssbo 0 4096\n");
    command->owner = declaration;
    add_child(g, w->commands, command);
}

static node *random_fragment_stage(writer *w, bool is_large)
{
    generator *g = &w->g;
    node *stage = begin_stage(w, true);
    const char *in = g->is_modern ? "in" : "varying";
    add_child(g, stage, optional(new_node(g, "uniform sampler2D picture;\n")));
    add_child(g, stage,
              new_node(g, "%s vec4 vertex_sum;\n%s", in, g->is_modern ? "out vec4 color;\n" : ""));
    declare(w, "gl_FragCoord.xy", ir_vector_type(IR_FLOAT, 2), (range){WINDOW_WIDTH, 1}, false);
    declare(w, "vertex_sum", ir_vector_type(IR_FLOAT, 4), (range){1, SUM_BITS}, false);

    node *start = add_child(g, new_list(w), new_node(g, "sum = vertex_sum;\n"));
    for (uint32_t i = 0; i < w->varyings.count; i++) {
        variable varying = w->varyings.items[i];
        node *declaration =
            new_node(g, "%s %s %s;\n", in, type_name(w, varying.type), varying.name);
        declaration->owner = w->varying_declarations.items[i];
        add_child(g, stage, declaration);
        declare(w, varying.name, varying.type, varying.range, false);
        if (!one_in(&g->dice, 4))
            add_child(g, start, observe(w, random_part(g, &varying)));
    }

    if (g->is_modern && one_in(&g->dice, 2))
        add_buffer(w, stage, start);

    w->finish = g->is_modern ? "color = sum;\n" : "gl_FragColor = sum;\n";
    unsigned size = 1 + roll(&g->dice, is_large ? 16U << roll(&g->dice, 3) : 2);
    end_stage(w, stage, start, size, is_large && one_in(&g->dice, 3) ? roll(&g->dice, 14) : 0);
    return stage;
}

static node *random_vertex_data(writer *w)
{
    buffer rows = {.memory = w->g.memory};
    for (int y = 0; y < WINDOW_HEIGHT; y++) {
        for (int x = 0; x < WINDOW_WIDTH; x++) {
            buffer_printf(&rows, "%5.2f %5.2f ", (2.0 * x + 1) / WINDOW_WIDTH - 1,
                          (2.0 * y + 1) / WINDOW_HEIGHT - 1);
            for (unsigned lane = 0; lane < 4; lane++)
                buffer_printf(&rows, " %s", random_number(&w->g, IR_FLOAT, SMALL_RANGE));
            buffer_putc(&rows, '\n');
        }
    }
    return new_node(&w->g, "\n[vertex data]\nplace/float/2 noise/float/4\n%s",
                    buffer_string(&rows));
}

node *generate_script(arena *memory, uint64_t seed, bool is_modern)
{
    writer w = {.g = {.memory = memory, .dice = seed_dice(seed), .is_modern = is_modern}};
    generator *g = &w.g;
    ir_member members[2] = {{.name = "a", .type = random_value_type(&w)}, {.name = "b"}};
    members[1].type = ir_array_type(memory, random_value_type(&w), 2);
    w.record = ir_struct_type(memory, "Record", members, COUNT_OF(members));
    w.commands = new_list(&w);

    node *script = new_node(g,
                            "[require]\nGLSL >= %s\nSIZE %d %d\n@@@\n[test]\n"
                            "clear color 0.3 0.3 0.3 0.3\nclear\ntexture rgbw 0 (8, 8)\n"
                            "@draw arrays GL_POINTS 0 %d\n",
                            is_modern ? "4.30" : "1.20", WINDOW_WIDTH, WINDOW_HEIGHT,
                            WINDOW_WIDTH * WINDOW_HEIGHT);
    bool stresses_vertices = one_in(&g->dice, 2);
    add_child(g, script, random_vertex_stage(&w, stresses_vertices));
    add_child(g, script, random_fragment_stage(&w, !stresses_vertices));
    add_child(g, script, random_vertex_data(&w));
    return add_child(g, script, w.commands);
}
