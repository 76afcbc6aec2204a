/* Lookups through a sampler. The hardware takes, in order: offsets, bias, depth reference,
 * gradients, coordinates, and a level or the least level. */
#include "target/amd/llvm/texture.h"

typedef struct position {
    term coords[4];
    unsigned coord_count;
    term gradients[2][3];
    unsigned gradient_count;
} position;

static term cube_function(writer *w, const char *name, const term *direction)
{
    return ll_instruction(w, "call float @llvm.amdgcn.cube%s(float %s, float %s, float %s)", name,
                          direction[0], direction[1], direction[2]);
}

static term multiply(writer *w, term a, term b)
{
    return ll_instruction(w, "fmul contract float %s, %s", a, b);
}

/* Takes a gradient of the direction onto the face, where the coordinates are `on_face`. */
static void project_gradient(writer *w, term *gradient, term face, term major, term inverse,
                             const term *on_face)
{
    term sign =
        ll_select(w, IR_F32, ll_instruction(w, "fcmp oge float %s, 0.0", major), "1.0", "-1.0");
    term is_x = ll_instruction(w, "fcmp olt float %s, 2.0", face);
    term is_z = ll_instruction(w, "fcmp oge float %s, 4.0", face);
    term is_y = ll_instruction(w, "xor i1 %s, true", ll_instruction(w, "or i1 %s, %s", is_x, is_z));
    term signed_x = multiply(w, sign, gradient[0]);
    term signed_z = multiply(w, sign, gradient[2]);
    term s = ll_select(w, IR_F32, is_z, signed_x, gradient[0]);
    s = ll_select(w, IR_F32, is_x, ll_instruction(w, "fneg float %s", signed_z), s);
    term t = ll_select(w, IR_F32, is_y, signed_z, ll_instruction(w, "fneg float %s", gradient[1]));

    /* The hardware's major axis is twice the direction's. */
    term growth = ll_select(w, IR_F32, is_x, signed_x, signed_z);
    growth = ll_select(w, IR_F32, is_y, multiply(w, sign, gradient[1]), growth);
    growth = multiply(w, multiply(w, growth, "2.0"), inverse);
    for (unsigned i = 0; i < 2; i++) {
        term direct = multiply(w, i == 0 ? s : t, inverse);
        gradient[i] = ll_instruction(w, "fsub contract float %s, %s", direct,
                                     multiply(w, growth, on_face[i]));
    }
}

static void project_onto_face(writer *w, position *p)
{
    term face = cube_function(w, "id", p->coords);
    term major = cube_function(w, "ma", p->coords);
    term inverse = ll_instruction(w, "call float @llvm.amdgcn.rcp(float %s)",
                                  ll_instruction(w, "call float @llvm.fabs(float %s)", major));
    term on_face[2];
    for (unsigned i = 0; i < 2; i++)
        on_face[i] = multiply(w, cube_function(w, i == 0 ? "sc" : "tc", p->coords), inverse);
    for (unsigned i = 0; p->gradient_count > 0 && i < 2; i++)
        project_gradient(w, p->gradients[i], face, major, inverse, on_face);
    p->gradient_count = MIN(p->gradient_count, 2);

    for (unsigned i = 0; i < 2; i++)
        p->coords[i] = ll_instruction(w, "fadd contract float %s, 1.5", on_face[i]);
    p->coords[2] = face;
    if (p->coord_count == 4) {
        term layer =
            ll_instruction(w, "call float @llvm.maxnum(float %s, float 0.0)", p->coords[3]);
        p->coords[2] =
            ll_instruction(w, "fadd contract float %s, %s", multiply(w, layer, "8.0"), face);
    }
    p->coord_count = 3;
}

/* Up to GFX8, a gather from an integer image would take the texels round the nearest one. */
static void move_half_texel(const image_access *a, position *p)
{
    writer *w = a->w;
    term sizes = a->shape.dimension == IR_DIM_RECT ? NULL : query_size(a, "0");
    for (unsigned i = 0; i < 2; i++) {
        term step = "0.5";
        if (sizes) {
            term size = ll_instruction(w, "uitofp i32 %s to float",
                                       as_word(w, take_element(w, "float", 4, sizes, i)));
            step =
                multiply(w, ll_instruction(w, "call float @llvm.amdgcn.rcp(float %s)", size), step);
        }
        p->coords[i] = ll_instruction(w, "fsub contract float %s, %s", p->coords[i], step);
    }
}

static position find_position(const image_access *a)
{
    writer *w = a->w;
    ir_value coord = a->roles[IR_ROLE_COORD];
    unsigned dimensions = ir_dimension_lanes((ir_dimension)a->shape.dimension);
    position p = {.coord_count = dimensions + a->shape.is_array,
                  .gradient_count = a->roles[IR_ROLE_DDX].def ? dimensions : 0};
    for (unsigned i = 0; i < p.coord_count; i++)
        p.coords[i] = i < coord.lanes ? float_of(w, coord, i) : "0.0";
    for (unsigned i = 0; i < p.gradient_count; i++) {
        p.gradients[0][i] = float_of(w, a->roles[IR_ROLE_DDX], i);
        p.gradients[1][i] = float_of(w, a->roles[IR_ROLE_DDY], i);
    }
    if (a->shape.is_array)
        p.coords[dimensions] =
            ll_instruction(w, "call float @llvm.roundeven(float %s)", p.coords[dimensions]);

    if (a->shape.dimension == IR_DIM_CUBE)
        project_onto_face(w, &p);
    if (a->instr->op == OP_gather && w->generation <= AMD_GFX8 &&
        ir_kind_is_integer((ir_kind)a->instr->kind))
        move_half_texel(a, &p);
    if (is_padded(a)) {
        p.coords[2] = p.coords[1];
        p.coords[1] = "0.5";
        p.coord_count++;
        p.gradients[0][1] = p.gradients[1][1] = "0.0";
        p.gradient_count *= 2;
    }
    return p;
}

static term pack_offsets(writer *w, ir_value offset)
{
    term packed = NULL;
    for (unsigned lane = 0; lane < offset.lanes; lane++)
        packed = ll_add(w, packed,
                        ll_scale(w, ll_field(w, integer_of(w, offset, lane), 0, 6), BIT(8 * lane)));
    return packed;
}

static term find_sampler(const image_access *a)
{
    writer *w = a->w;
    const ir_instr *separate = a->roles[IR_ROLE_SAMPLER].def;
    term sampler = load_sampler(w, separate ? separate : a->ref);
    if (w->generation > AMD_GFX7)
        return sampler;
    /* The image's last word turns anisotropy off if it has one level. */
    term first = take_element(w, "i32", 4, sampler, 0);
    first = ll_instruction(w, "and i32 %s, %s", first, take_element(w, "i32", 8, a->descriptor, 7));
    return ll_instruction(w, "insertelement <4 x i32> %s, i32 %s, i32 0", sampler, first);
}

/* How the level is found, as the intrinsic's name has it. */
static const char *level_suffix(const image_access *a)
{
    ir_value level = a->roles[IR_ROLE_LOD];
    if (a->instr->op == OP_texture_lod)
        return "";
    if (a->roles[IR_ROLE_DDX].def)
        return ".d";
    if (level.def)
        return ir_is_constant(level) && ir_constant_float(level, 0) == 0 ? ".lz" : ".l";
    if (a->w->stage->shader->stage != IR_STAGE_FRAGMENT)
        return ".lz";
    if (a->roles[IR_ROLE_BIAS].def)
        return ".b";
    return a->instr->op == OP_gather ? ".lz" : "";
}

static void add_role(image_access *a, ir_role role)
{
    add_operand(a, "float", float_of(a->w, a->roles[role], 0));
}

void write_sampling(image_access *a)
{
    writer *w = a->w;
    const ir_instr *instr = a->instr;
    const char *level = level_suffix(a);
    bool has_offset = a->roles[IR_ROLE_OFFSET].def;
    bool compares = a->roles[IR_ROLE_COMPARATOR].def;
    bool clamps = a->roles[IR_ROLE_MIN_LOD].def && strncmp(level, ".l", 2) != 0;
    position p = find_position(a);

    if (has_offset)
        add_operand(a, "i32", pack_offsets(w, a->roles[IR_ROLE_OFFSET]));
    if (strcmp(level, ".b") == 0)
        add_role(a, IR_ROLE_BIAS);
    if (compares)
        add_role(a, IR_ROLE_COMPARATOR);
    for (unsigned i = 0; i < 2 * p.gradient_count; i++)
        add_operand(a, "float", p.gradients[i / p.gradient_count][i % p.gradient_count]);
    for (unsigned i = 0; i < p.coord_count; i++)
        add_operand(a, "float", p.coords[i]);
    if (strcmp(level, ".l") == 0)
        add_role(a, IR_ROLE_LOD);
    if (clamps)
        add_role(a, IR_ROLE_MIN_LOD);

    const char *name = instr->op == OP_sample ? "sample" : "getlod";
    unsigned mask = ir_lane_mask(instr->lanes);
    if (instr->op == OP_gather) {
        name = "gather4";
        mask = compares ? 1 : BIT(instr->texture.detail);
    }
    term sampler = find_sampler(a);
    take_texel(a,
               ll_instruction(w,
                              "call %s @llvm.amdgcn.image.%s%s%s%s%s.%s(i32 %u, %s<8 x i32> %s, <4 "
                              "x i32> %s, i1 %d, i32 0, i32 0)",
                              vector_type(w, "float", instr->lanes), name, compares ? ".c" : "",
                              level, clamps ? ".cl" : "", has_offset ? ".o" : "",
                              dimension_name(a, true), mask, buffer_string(&a->operands),
                              a->descriptor, sampler, a->shape.dimension == IR_DIM_RECT),
               instr->lanes);
}
