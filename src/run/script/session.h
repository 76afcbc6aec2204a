/* A script in progress: the OpenGL state that its commands set and its draws use. */
#ifndef SHALE_RUN_SCRIPT_SESSION_H
#define SHALE_RUN_SCRIPT_SESSION_H

#include "base/names.h"
#include "run/machine.h"
#include "run/run.h"
#include "run/script/scanner.h"

enum {
    FEEDBACK_BUFFERS = 4,
    MAX_VERTICES = 1 << 22, /* in one draw, over all its instances */
};

/* One compilation of the script's shaders. It has a context of its own, as it may fail. */
typedef struct build {
    context ctx;
    struct build *previous;
    pipeline_job job;
    program *linked; /* null if it failed */
    const target_output *output;
    machine *machine;
} build;

/* A column of [vertex data], or a value that all vertices have. */
typedef struct vertex_column {
    const char *name;
    uint32_t element; /* of an array */
    uint32_t column;  /* of a matrix */
    ir_base base;
    uint32_t lanes;
    const uint64_t *values;
    uint32_t stride; /* 0 if it is the same for all */
} vertex_column;

typedef VEC(vertex_column) column_list;

typedef enum polygon_mode {
    POLYGON_FILL,
    POLYGON_LINE,
    POLYGON_POINT,
} polygon_mode;

/* The pixels that probes will read, among the lines before `end`. */
typedef struct observed_pixels {
    uint32_t end;
    bool is_everything;
    pixel_rect bounds;
    const uint8_t *wanted; /* the marks of `probed`, or a viewer's */
    probed_pixels probed;
} observed_pixels;

typedef struct feedback_layout feedback_layout;

typedef struct feedback_state {
    const feedback_layout *layout; /* during a draw that records */
    byte_range buffers[FEEDBACK_BUFFERS];
    uint32_t offsets[FEEDBACK_BUFFERS];
    uint32_t primitives_generated;
    uint32_t primitives_written;
} feedback_state;

/* A display list: some lines of the script. */
typedef struct recorded_lines {
    uint32_t first;
    uint32_t end;
} recorded_lines;

/* Where `uniform` writes when a block's members have no names. */
typedef struct block_cursor {
    uint32_t element; /* of an array of blocks; this one also holds for members with names */
    bool is_given;
    uint32_t binding;
    uint32_t offset;
    uint32_t matrix_stride;
    bool is_row_major;
} block_cursor;

typedef struct session {
    context *ctx;
    const run_request *request;
    const machine_class *class;
    shader_test test;
    line_list lines;    /* of [test] */
    uint32_t next_line; /* the one after that which is running */
    source_loc loc;     /* of that which is running */
    recorded_lines list;

    build *builds;        /* newest first */
    build *interface;     /* the shaders as they are given, linked and no more */
    bool link_was_judged; /* by `link error` */
    bool is_separable;
    void *capture;
    drawing_meter meter;

    name_table uniform_names;
    VEC(uint64_t *) uniforms; /* by the id of the name */
    column_list columns;
    uint32_t vertex_count;

    texture *textures[TEXTURE_UNITS];
    texture *images[TEXTURE_UNITS];
    uint32_t active_unit;
    byte_range **blocks; /* by position in the program: a range for each element */
    byte_range storage_buffers[BUFFER_BINDINGS];
    byte_range counter_buffers[BUFFER_BINDINGS];
    block_cursor cursor;
    feedback_state feedback;

    framebuffer window;
    framebuffer target; /* what is drawn to and probed */
    observed_pixels observed;
    float tolerance[4];
    bool clears_color;
    bool clears_depth;
    float clear_color[4];
    float clear_depth;

    draw_key key; /* without its samplers */
    depth_test depth;
    float projection[16]; /* by column */
    float clip_planes[KEY_CLIP_PLANES][4];
    float color[4];
    float tex_coords[8][4];
    unsigned given_tex_coords; /* a bit for each */
    bool takes_point_size;
    bool first_vertex_provokes;
    polygon_mode polygon_mode;
    uint32_t patch_vertices;
    tess_levels default_levels;
} session;

static inline bool draws_to_window(const session *s)
{
    return s->target.colors[0] == s->window.colors[0];
}

/* A command is known by its first words, and reads the rest of its line. */
typedef struct command {
    const char *words;
    void (*run)(session *s, scanner *line);
} command;

/* Each ends with a null command. Where the words of one begin another's, the longer is first. */
extern const command state_commands[];
extern const command uniform_commands[];
extern const command texture_commands[];
extern const command buffer_commands[];
extern const command draw_commands[];
extern const command probe_commands[];
extern const command query_commands[];

/* build.c */

/* Links the shaders. That it failed is an error only once the program is needed. */
void link_script(session *s);
const program *require_program(session *s);

/* The program compiled for the present state, with stand-ins for missing stages, and loaded. */
const build *require_build(session *s);
void free_builds(session *s);

/* uniforms.c */

/* The values that a uniform has now. */
uint64_t *uniform_values(session *s, const program_symbol *symbol);

/* The part of a call that draws and dispatches share, in scratch memory. */
draw_call bind_resources(session *s, const program *linked);

/* builtin_state.c */

/* Gives a built-in uniform the value that it starts with; or, if the session's state settles it,
 * its present value. Neither touches any other uniform. */
void set_default_state(const program_symbol *symbol, uint64_t *values);
void set_current_state(const session *s, const program_symbol *symbol, uint64_t *values);
viewport current_viewport(const session *s);

/* buffers.c */

void create_blocks(session *s, const program *linked);

/* A member of a block, by the name that OpenGL gives it. Returns false if there is none. */
bool find_block_member(const program *linked, ir_mode mode, const char *name, uint32_t *block,
                       ir_placed_type *member);

/* Sets a member of a uniform block, or returns false if `name` is none. */
bool set_block_uniform(session *s, const char *name, const ir_type *type, const uint64_t *values);

/* vertex_data.c */

void read_vertex_data(session *s);

/* A feed for each attribute, in scratch memory. Later columns override earlier ones. */
attribute_feed *feed_attributes(session *s, const program *linked, const column_list *columns,
                                uint32_t first, uint32_t count);

/* primitives.c */

/* Takes one instance of a draw from the vertex shader to the framebuffer. */
void run_draw(session *s, const build *compiled, const draw_call *call, uint32_t patch_vertices);

/* feedback.c */

/* Empties the buffers, and lays the program's outputs out in them, in scratch memory. */
void begin_feedback(session *s, const program *linked);
void record_primitive(session *s, const build *compiled, const raster_primitive *primitive,
                      uint32_t stream);
uint32_t count_feedback_varyings(session *s, const program *linked);

/* probes.c */

/* Brings `observed` up to date for a draw at the present line. */
void find_observed_pixels(session *s);

#endif
