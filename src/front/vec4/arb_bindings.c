/* What ARB programs bind to: attributes, results, constants and state. State is read from the
 * uniforms that GLSL has for it, so that a driver fills both alike. */
#include "front/vec4/arb.h"

/* Takes ".word" if that word follows; a dot may also start a swizzle. */
static int accept_member_choice(scanner *s, const char *const *words)
{
    scanner ahead = *s;
    int choice = scan_accept(&ahead, '.') ? scan_accept_choice(&ahead, words) : -1;
    if (choice >= 0)
        *s = ahead;
    return choice;
}

static bool accept_member(scanner *s, const char *word)
{
    return accept_member_choice(s, WORDS(word)) == 0;
}

static unsigned parse_member(scanner *s, const char *const *words)
{
    buffer expected = {.memory = &s->ctx->scratch};
    scan_expect(s, '.');
    int choice = scan_accept_choice(s, words);
    if (choice >= 0)
        return (unsigned)choice;
    for (unsigned i = 0; words[i]; i++)
        buffer_printf(&expected, "%s %s", i == 0 ? "one of" : ",", words[i]);
    scan_fail(s, buffer_string(&expected));
}

uint32_t arb_parse_subscript(scanner *s, uint32_t count)
{
    scan_expect(s, '[');
    uint32_t number = (uint32_t)scan_unsigned(s, count - 1);
    scan_expect(s, ']');
    return number;
}

static uint32_t parse_optional_subscript(scanner *s, uint32_t count)
{
    return *s->next == '[' ? arb_parse_subscript(s, count) : 0;
}

static bool parse_is_secondary(scanner *s)
{
    return accept_member_choice(s, WORDS("primary", "secondary")) == 1;
}

static bool parse_is_back(scanner *s)
{
    return accept_member_choice(s, WORDS("front", "back")) == 1;
}

static vec4_register parse_vertex_attribute(arb_parser *p)
{
    static const vec4_semantic semantics[] = {
        VEC4_SEMANTIC_ARB_POSITION,  VEC4_SEMANTIC_ARB_NORMAL,    VEC4_SEMANTIC_ARB_COLOR,
        VEC4_SEMANTIC_ARB_FOG_COORD, VEC4_SEMANTIC_ARB_TEX_COORD, VEC4_SEMANTIC_NONE};
    static const uint8_t aliases[] = {0, 2, 3, 5, 8, 0};

    scanner *s = &p->s;
    source_loc loc = scan_loc(s);
    unsigned choice =
        parse_member(s, WORDS("position", "normal", "color", "fogcoord", "texcoord", "attrib"));
    vec4_semantic semantic = semantics[choice];
    uint32_t index = 0;
    if (semantic == VEC4_SEMANTIC_NONE)
        index = arb_parse_subscript(s, ARB_MAX_ATTRIBUTES);
    else if (semantic == VEC4_SEMANTIC_ARB_TEX_COORD)
        index = parse_optional_subscript(s, ARB_MAX_COORDS);
    else if (semantic == VEC4_SEMANTIC_ARB_COLOR)
        index = parse_is_secondary(s);

    *(semantic ? &p->named_attributes : &p->generic_attributes) |= BIT(aliases[choice] + index);
    if (p->named_attributes & p->generic_attributes)
        fail_at(s->ctx, loc,
                "the program uses both vertex.attrib[%u] and the named attribute that it aliases",
                aliases[choice] + index);
    if (semantic == VEC4_SEMANTIC_ARB_COLOR && index == 1)
        return arb_interface(p, VEC4_FILE_IN, VEC4_SEMANTIC_ARB_SECONDARY_COLOR, 0);
    return arb_interface(p, VEC4_FILE_IN, semantic, index);
}

vec4_register arb_parse_attribute(arb_parser *p)
{
    static const vec4_semantic semantics[] = {VEC4_SEMANTIC_POSITION, VEC4_SEMANTIC_COLOR,
                                              VEC4_SEMANTIC_FOG, VEC4_SEMANTIC_TEXCOORD};
    scanner *s = &p->s;
    const char *stage = ir_stage_name(p->code->stage);
    scan_choice(s, WORDS(stage), arena_printf(&s->ctx->scratch, "'%s'", stage));
    if (arb_is_vertex(p))
        return parse_vertex_attribute(p);

    vec4_semantic semantic =
        semantics[parse_member(s, WORDS("position", "color", "fogcoord", "texcoord"))];
    uint32_t index = semantic == VEC4_SEMANTIC_COLOR && parse_is_secondary(s);
    if (semantic == VEC4_SEMANTIC_TEXCOORD)
        index = parse_optional_subscript(s, ARB_MAX_COORDS);
    return arb_interface(p, VEC4_FILE_IN, semantic, index);
}

vec4_register arb_parse_result(arb_parser *p)
{
    static const vec4_semantic semantics[] = {VEC4_SEMANTIC_POSITION, VEC4_SEMANTIC_COLOR,
                                              VEC4_SEMANTIC_FOG, VEC4_SEMANTIC_PSIZE,
                                              VEC4_SEMANTIC_TEXCOORD};
    scanner *s = &p->s;
    source_loc loc = scan_loc(s);
    scan_choice(s, WORDS("result"), "'result'");
    vec4_semantic semantic = semantics[parse_member(
        s, arb_is_vertex(p) ? WORDS("position", "color", "fogcoord", "pointsize", "texcoord")
                            : WORDS("depth", "color"))];

    uint32_t index = 0;
    if (semantic == VEC4_SEMANTIC_COLOR && arb_is_vertex(p)) {
        semantic = parse_is_back(s) ? VEC4_SEMANTIC_BCOLOR : semantic;
        index = parse_is_secondary(s);
    } else if (semantic == VEC4_SEMANTIC_TEXCOORD ||
               (semantic == VEC4_SEMANTIC_COLOR && (p->options & BIT(ARB_DRAW_BUFFERS)))) {
        index = parse_optional_subscript(s, ARB_MAX_COORDS);
    } else if (semantic == VEC4_SEMANTIC_POSITION && (p->options & BIT(ARB_POSITION_INVARIANT))) {
        fail_at(s->ctx, loc, "a program with ARB_position_invariant cannot write result.position");
    }
    return arb_interface(p, VEC4_FILE_OUT, semantic, index);
}

/* State */

static vec4_source state_of(arb_parser *p, unsigned lanes, const char *owner, const char *member)
{
    const char *name = arena_printf(&p->s.ctx->scratch, "%s.%s", owner, member);
    return arb_uniform(p, name, ir_vector_type(IR_FLOAT, lanes), 0);
}

/* A member for each channel; missing ones come from (0, 0, 0, 1). */
static vec4_source gather_state(arb_parser *p, const char *owner, const char *const *members)
{
    vec4_register result = arb_temporary(p);
    vec4_source value = arb_constant(p, (const float[]){0, 0, 0, 1});
    arb_emit(p, VEC4_MOV, result, 15, &value);
    for (unsigned i = 0; members[i]; i++) {
        value = state_of(p, 1, owner, members[i]);
        arb_emit(p, VEC4_MOV, result, BIT(i), &value);
    }
    return vec4_read(result);
}

static vec4_source element_of(arb_parser *p, const char *name, uint32_t index)
{
    return arb_uniform(
        p, name, ir_array_type(&p->s.ctx->memory, ir_vector_type(IR_FLOAT, 4), ARB_MAX_COORDS),
        index);
}

static const char *const colors[] = {"ambient", "diffuse", "specular", NULL};

static vec4_source parse_material(arb_parser *p)
{
    static const char *const members[] = {"ambient",  "diffuse",   "specular",
                                          "emission", "shininess", NULL};
    const char *owner = parse_is_back(&p->s) ? "gl_BackMaterial" : "gl_FrontMaterial";
    unsigned member = parse_member(&p->s, members);
    return members[member + 1] ? state_of(p, 4, owner, members[member])
                               : gather_state(p, owner, members + member);
}

static vec4_source parse_light(arb_parser *p)
{
    static const char *const members[] = {"ambient", "diffuse", "specular", "position",
                                          "halfVector"};
    scanner *s = &p->s;
    const char *owner = arena_printf(&s->ctx->scratch, "gl_LightSource[%u]",
                                     arb_parse_subscript(s, ARB_MAX_COORDS));
    if (accept_member(s, "attenuation"))
        return gather_state(p, owner,
                            WORDS("constantAttenuation", "linearAttenuation",
                                  "quadraticAttenuation", "spotExponent"));
    if (!accept_member(s, "spot"))
        return state_of(
            p, 4, owner,
            members[parse_member(s, WORDS("ambient", "diffuse", "specular", "position", "half"))]);

    parse_member(s, WORDS("direction"));
    vec4_register result = arb_temporary(p);
    arb_emit(p, VEC4_MOV, result, 7, (vec4_source[]){state_of(p, 3, owner, "spotDirection")});
    arb_emit(p, VEC4_MOV, result, 8, (vec4_source[]){state_of(p, 1, owner, "spotCosCutoff")});
    return vec4_read(result);
}

static vec4_source parse_light_model(arb_parser *p)
{
    if (accept_member(&p->s, "ambient"))
        return state_of(p, 4, "gl_LightModel", "ambient");
    const char *owner =
        parse_is_back(&p->s) ? "gl_BackLightModelProduct" : "gl_FrontLightModelProduct";
    parse_member(&p->s, WORDS("scenecolor"));
    return state_of(p, 4, owner, "sceneColor");
}

static vec4_source parse_light_product(arb_parser *p)
{
    scanner *s = &p->s;
    uint32_t light = arb_parse_subscript(s, ARB_MAX_COORDS);
    const char *owner = arena_printf(&s->ctx->scratch, "gl_%sLightProduct[%u]",
                                     parse_is_back(s) ? "Back" : "Front", light);
    return state_of(p, 4, owner, colors[parse_member(s, colors)]);
}

static vec4_source parse_fog(arb_parser *p)
{
    if (parse_member(&p->s, WORDS("color", "params")) == 0)
        return state_of(p, 4, "gl_Fog", "color");
    return gather_state(p, "gl_Fog", WORDS("density", "start", "end", "scale"));
}

static vec4_source parse_vertex_state(arb_parser *p)
{
    scanner *s = &p->s;
    unsigned choice = parse_member(s, WORDS("texgen", "clip", "point"));
    if (choice == 0) {
        uint32_t unit = parse_optional_subscript(s, ARB_MAX_COORDS);
        const char *space = parse_member(s, WORDS("eye", "object")) == 0 ? "Eye" : "Object";
        int axis = 'Q' + (int)parse_member(s, WORDS("q", "r", "s", "t"));
        return element_of(p, arena_printf(&s->ctx->scratch, "gl_%sPlane%c", space, axis), unit);
    }
    if (choice == 1) {
        uint32_t plane = arb_parse_subscript(s, ARB_MAX_COORDS);
        parse_member(s, WORDS("plane"));
        return element_of(p, "gl_ClipPlane", plane);
    }
    if (parse_member(s, WORDS("size", "attenuation")) == 0)
        return gather_state(p, "gl_Point",
                            WORDS("size", "sizeMin", "sizeMax", "fadeThresholdSize"));
    return gather_state(p, "gl_Point",
                        WORDS("distanceConstantAttenuation", "distanceLinearAttenuation",
                              "distanceQuadraticAttenuation"));
}

static vec4_source parse_fragment_state(arb_parser *p)
{
    scanner *s = &p->s;
    if (parse_member(s, WORDS("texenv", "depth")) == 1) {
        parse_member(s, WORDS("range"));
        return gather_state(p, "gl_DepthRange", WORDS("near", "far", "diff"));
    }
    uint32_t unit = parse_optional_subscript(s, ARB_MAX_COORDS);
    parse_member(s, WORDS("color"));
    return element_of(p, "gl_TextureEnvColor", unit);
}

static vec4_source parse_state(arb_parser *p)
{
    static vec4_source (*const parsers[])(arb_parser *) = {
        parse_material, parse_light, parse_light_model, parse_light_product, parse_fog};
    int choice =
        accept_member_choice(&p->s, WORDS("material", "light", "lightmodel", "lightprod", "fog"));
    if (choice >= 0)
        return parsers[choice](p);
    return arb_is_vertex(p) ? parse_vertex_state(p) : parse_fragment_state(p);
}

/* "[a]", or in an array also "[a..b]". */
static void parse_range(scanner *s, bool is_in_array, uint32_t count, uint32_t range[2])
{
    source_loc loc = scan_loc(s);
    scan_expect(s, '[');
    range[0] = range[1] = (uint32_t)scan_unsigned(s, count - 1);
    if (is_in_array && strncmp(s->next, "..", 2) == 0) {
        scan_advance(s, 2);
        range[1] = (uint32_t)scan_unsigned(s, count - 1);
    }
    if (range[1] < range[0])
        fail_at(s->ctx, loc, "the range ends before it starts");
    scan_expect(s, ']');
}

/* A row is a column of the transpose. */
static void parse_matrix(arb_parser *p, bool is_in_array, arb_parameters *list)
{
    static const char *const names[] = {"ModelView", "Projection", "ModelViewProjection", "Texture",
                                        "Program"};
    static const char *const forms[] = {"Transpose", "InverseTranspose", "", "Inverse"};
    enum {
        MODELVIEW,
        PROJECTION,
        MVP,
        TEXTURE,
        PROGRAM
    };

    scanner *s = &p->s;
    unsigned matrix =
        parse_member(s, WORDS("modelview", "projection", "mvp", "texture", "program"));
    bool is_one_of_many = matrix == TEXTURE || matrix == PROGRAM;
    uint32_t number = 0;
    if (matrix == PROGRAM)
        number = arb_parse_subscript(s, ARB_MAX_COORDS);
    else if (matrix == MODELVIEW || matrix == TEXTURE)
        number = parse_optional_subscript(s, is_one_of_many ? ARB_MAX_COORDS : 1);
    int form = 1 + accept_member_choice(s, WORDS("inverse", "transpose", "invtrans"));

    uint32_t rows[2] = {0, 3};
    if (accept_member(s, "row"))
        parse_range(s, is_in_array, 4, rows);
    else if (!is_in_array)
        scan_fail(s, "'.row', since only an array can hold a whole matrix");

    const char *name = arena_printf(&s->ctx->scratch, "gl_%sMatrix%s", names[matrix], forms[form]);
    const ir_type *type = ir_matrix_type(IR_FLOAT, 4, 4);
    if (is_one_of_many)
        type = ir_array_type(&s->ctx->memory, type, ARB_MAX_COORDS);
    for (uint32_t row = rows[0]; row <= rows[1]; row++)
        VEC_PUSH(&s->ctx->scratch, list, arb_uniform(p, name, type, 4 * number + row));
}

static vec4_source parse_constant(arb_parser *p)
{
    scanner *s = &p->s;
    if (!scan_accept(s, '{')) {
        float value = (float)scan_float(s, 32);
        return arb_constant(p, (const float[]){value, value, value, value});
    }

    float values[4] = {0, 0, 0, 1};
    unsigned count = 0;
    do
        values[count++] = (float)scan_float(s, 32);
    while (count < 4 && scan_accept(s, ','));
    scan_expect(s, '}');
    return arb_constant(p, values);
}

void arb_parse_parameter(arb_parser *p, bool is_in_array, arb_parameters *list)
{
    scanner *s = &p->s;
    arena *scratch = &s->ctx->scratch;
    if (scan_accept_word(s, "program")) {
        bool is_local = parse_member(s, WORDS("env", "local")) == 1;
        const char *name = arena_printf(scratch, "%s_%cp", is_local ? "local" : "env",
                                        arb_is_vertex(p) ? 'v' : 'f');
        uint32_t range[2];
        parse_range(s, is_in_array, is_local ? ARB_MAX_PARAMETERS : ARB_MAX_ENVIRONMENT, range);
        for (uint32_t i = range[0]; i <= range[1]; i++)
            VEC_PUSH(scratch, list, arb_uniform(p, name, NULL, i));
    } else if (!scan_accept_word(s, "state")) {
        VEC_PUSH(scratch, list, parse_constant(p));
    } else if (accept_member(s, "matrix")) {
        parse_matrix(p, is_in_array, list);
    } else {
        VEC_PUSH(scratch, list, parse_state(p));
    }
}
