#include "run/run.h"

#include "run/picture.h"
#include "run/script/session.h"

enum {
    DEFAULT_WINDOW_SIZE = 250,
    COMMAND_STEPS = 8, /* what it takes to read one */
};

const char *verdict_name(verdict outcome)
{
    static const char *const names[VERDICT_COUNT] = {"pass", "fail", "skip"};
    return names[outcome];
}

void script_window_size(context *ctx, const shader_test *test, uint32_t size[2])
{
    size[0] = size[1] = DEFAULT_WINDOW_SIZE;
    line_list requirements = split_lines(ctx, shader_test_find(test, "require"));
    for (uint32_t i = 0; i < requirements.count; i++) {
        scanner *line = &requirements.items[i];
        if (accept(line, "SIZE")) {
            size[0] = take_bounded(line, "window's width", 1, MAX_WINDOW_SIZE);
            size[1] = take_bounded(line, "window's height", 1, MAX_WINDOW_SIZE);
        }
    }
}

static void create_window(session *s)
{
    bool has_depth = false;
    for (uint32_t i = 0; i < s->lines.count; i++) {
        scanner line = s->lines.items[i];
        has_depth |= accept(&line, "enable GL_DEPTH_TEST") || accept(&line, "probe depth");
    }

    const run_viewer *viewer = s->request->viewer;
    if (viewer) {
        s->window = framebuffer_new(&s->ctx->memory, viewer->width, viewer->row_count, has_depth);
        s->window.height = viewer->height;
        s->window.first_row = viewer->first_row;
    } else {
        uint32_t size[2];
        script_window_size(s->ctx, &s->test, size);
        s->window = framebuffer_new(&s->ctx->memory, size[0], size[1], has_depth);
    }
    s->target = s->window;
}

/* Versions go to the compiler. Extensions and limits need no check here: a program that asks for
 * too much is refused by the compiler, which says why. */
static void apply_requirements(session *s)
{
    line_list requirements = split_lines(s->ctx, shader_test_find(&s->test, "require"));
    for (uint32_t i = 0; i < requirements.count; i++) {
        scanner *line = &requirements.items[i];
        s->is_separable |= accept(line, "SEPARABLE PROGRAM ENABLED");
        s->takes_point_size |= accept(line, "GL ES") || accept(line, "GLSL ES");
    }
}

static void run_command(session *s, scanner *line)
{
    static const command *const lists[] = {uniform_commands, draw_commands,  buffer_commands,
                                           probe_commands,   state_commands, texture_commands,
                                           query_commands};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const command *known = lists[i]; known->words; known++) {
            if (accept(line, known->words)) {
                known->run(s, line);
                return;
            }
        }
    }
    fail_at(s->ctx, line->loc, "unknown command '%s'", line->next);
}

/* A display list is the lines from here to `endlist`. They are passed, unless it runs at once. */
static void record_list(session *s, scanner *line)
{
    static const char *const modes[] = {"GL_COMPILE_AND_EXECUTE", "GL_COMPILE"};
    s->list = (recorded_lines){s->next_line, s->next_line};
    for (; s->list.end < s->lines.count; s->list.end++) {
        scanner ahead = s->lines.items[s->list.end];
        if (accept(&ahead, "newlist"))
            fail_at(s->ctx, ahead.loc, "'newlist' comes before the 'endlist' of the last one");
        if (accept(&ahead, "endlist"))
            break;
    }
    if (TAKE_CHOICE(line, modes) == 1)
        s->next_line = s->list.end;
}

/* A command may search the program's uniforms. */
static void count_command(session *s, const scanner *line)
{
    const program *linked = s->interface->linked;
    count_drawing(&s->meter, COMMAND_STEPS + (linked ? linked->uniforms.count : 0));
    count_items(&s->meter, strlen(line->next));
}

static void run_lines(session *s, recorded_lines range, bool is_in_list)
{
    uint32_t resume = s->next_line;
    for (s->next_line = range.first; s->next_line < range.end;) {
        scanner line = s->lines.items[s->next_line++];
        arena_mark mark = arena_save(&s->ctx->scratch);
        s->loc = line.loc;
        count_command(s, &line);
        if (!is_in_list && accept(&line, "newlist"))
            record_list(s, &line);
        else if (!is_in_list && accept(&line, "calllist"))
            run_lines(s, s->list, true);
        else if (accept(&line, "deletelist"))
            s->list.first = s->list.end;
        else if (!accept(&line, "endlist"))
            run_command(s, &line);
        arena_restore(&s->ctx->scratch, mark);
    }
    s->next_line = resume;
}

static void play(context *ctx, void *data)
{
    session *s = data;
    const run_request *request = s->request;
    s->class = find_machine(request->job->options.target);
    if (!s->class)
        fail_at(ctx, NO_LOC, "nothing can run code for '%s'", request->job->options.target->name);

    s->test = shader_test_split(ctx, request->path, request->bytes, request->size);
    if (!shader_test_find(&s->test, "test") && !shader_test_find(&s->test, "require"))
        fail_at(ctx, NO_LOC, "this is no script: it has neither [require] nor [test]");
    s->lines = split_lines(ctx, shader_test_find(&s->test, "test"));
    apply_requirements(s);
    create_window(s);
    if (request->wants_capture && s->class->begin_capture)
        s->capture = s->class->begin_capture(ctx, request->path, &s->window);
    link_script(s);
    read_vertex_data(s);
    run_lines(s, (recorded_lines){0, s->lines.count}, false);

    /* Even a program that never draws must reach the target's code. */
    s->loc = NO_LOC;
    if (!s->link_was_judged && !s->builds->machine)
        require_build(s);
}

static void write_png(context *ctx, const framebuffer *window, buffer *out)
{
    picture image = picture_new(&ctx->memory, window->width, window->height);
    picture_take_rows(&image, 0, &window->colors[0]->levels[0]);
    picture_write_png(ctx, &image, out);
}

typedef struct ending {
    session *s;
    run_result *result;
} ending;

static void explain_failure(context *ctx, const session *s, run_result *result)
{
    for (uint32_t i = 0; i < ctx->diagnostics.count; i++) {
        const diagnostic *report = &ctx->diagnostics.items[i];
        if (report->level != SEVERITY_ERROR)
            continue;
        uint32_t line = report->place.file ? report->place.line : source_locate(ctx, s->loc).line;
        result->reason = line ? arena_printf(&ctx->memory, "line %u: %s", line, report->message)
                              : report->message;
        return;
    }
}

static void collect(context *ctx, void *data)
{
    const ending *end = data;
    const session *s = end->s;
    explain_failure(ctx, s, end->result);
    if (s->request->wants_picture && s->window.colors[0])
        write_png(ctx, &s->window, &end->result->png);
}

run_result run_script(context *ctx, const run_request *request)
{
    session s = {
        .ctx = ctx,
        .request = request,
        .meter.ctx = ctx,
        .tolerance = {0.01F, 0.01F, 0.01F, 0.01F},
        .key.clamps_vertex_color = true,
        .depth.function = COMPARE_LESS,
        .projection = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        .color = {1, 1, 1, 1},
        .patch_vertices = 3,
        .default_levels = {{1, 1, 1, 1}, {1, 1}},
    };
    run_result result = {VERDICT_PASS, "", .png.memory = &ctx->memory,
                         .capture.memory = &ctx->memory};
    if (!context_run(ctx, play, &s))
        result.verdict = ctx->is_beyond_target ? VERDICT_SKIP : VERDICT_FAIL;
    context_run(ctx, collect, &(ending){&s, &result});
    if (s.capture)
        s.class->end_capture(s.capture, &result.capture);
    if (ctx->ran_out_of_memory) {
        result.verdict = VERDICT_FAIL;
        result.reason = "out of memory, or past the limit 'memory'";
    }
    result.window = s.window.colors[0];
    free_builds(&s);
    return result;
}
