#include "random/tree.h"

#include "base/context.h"

typedef struct renderer {
    buffer out;
    unsigned depth;
} renderer;

static void render_character(renderer *r, char character)
{
    r->depth -= character == '}';
    if (character != '\n' && r->out.bytes.count > 0 && VEC_LAST(&r->out.bytes) == '\n')
        buffer_printf(&r->out, "%*s", (int)r->depth * 4, "");
    buffer_putc(&r->out, character);
    r->depth += character == '{';
}

static void render(renderer *r, const node *n)
{
    if (n->is_dropped || (n->owner && n->owner->is_dropped))
        return;

    uint32_t next = 0;
    while (!n->format && next < n->children.count)
        render(r, n->children.items[next++]);
    for (const char *c = n->format; c && *c; c++) {
        if (*c == '@')
            render(r, n->children.items[next++]);
        else
            render_character(r, *c);
    }
}

const char *render_tree(arena *memory, const node *root)
{
    renderer r = {.out = {.memory = memory}};
    render(&r, root);
    return buffer_string(&r.out);
}

typedef struct reducer {
    context *ctx;
    const node *root;
    bool (*still_fails)(const char *text, void *data);
    void *data;
    bool has_progressed;
} reducer;

static bool try_instead(reducer *r, node *n, node simpler)
{
    node original = *n;
    *n = simpler;
    arena_mark mark = arena_save(&r->ctx->scratch);
    bool fails = r->still_fails(render_tree(&r->ctx->scratch, r->root), r->data);
    arena_restore(&r->ctx->scratch, mark);
    if (!fails)
        *n = original;
    r->has_progressed |= fails;
    return fails;
}

static bool try_descendants(reducer *r, node *n, const node *ancestor, unsigned generations)
{
    for (uint32_t i = 0; generations > 0 && i < ancestor->children.count; i++) {
        const node *child = ancestor->children.items[i];
        if (child->type == n->type && range_within(child->range, n->range)) {
            /* The place allows the old range, whatever comes to stand in it. */
            node simpler = *child;
            simpler.range = n->range;
            if (try_instead(r, n, simpler))
                return true;
        } else if (try_descendants(r, n, child, generations - 1)) {
            return true;
        }
    }
    return false;
}

static void reduce_expression(reducer *r, node *n)
{
    for (int value = 0; value <= 1; value++) {
        const char *constant = arena_printf(&r->ctx->memory, "%s(%d)", n->type->name, value);
        if (n->format && strcmp(n->format, constant) == 0)
            return;
        if (try_instead(r, n, (node){.format = constant, .type = n->type, .range = n->range}))
            return;
    }
    while (try_descendants(r, n, n, 4)) {
    }
}

/* A statement goes, or gives way to one of its bodies. */
static void reduce_statement(reducer *r, node *n)
{
    node dropped = *n;
    dropped.is_dropped = true;
    if (try_instead(r, n, dropped))
        return;

    for (uint32_t i = 0; n->format && i < n->children.count; i++) {
        node body = *n->children.items[i];
        if (!body.format && try_instead(r, n, body))
            return;
    }
}

/* The last child comes first, so that uses go before their declarations. */
static void reduce_node(reducer *r, node *n, bool reduces_expressions)
{
    if (n->is_optional && !n->is_dropped)
        reduce_statement(r, n);
    if (n->is_dropped || (n->owner && n->owner->is_dropped))
        return;
    if (n->type && reduces_expressions)
        reduce_expression(r, n);
    for (uint32_t i = n->children.count; i > 0; i--)
        reduce_node(r, n->children.items[i - 1], reduces_expressions);
}

void reduce_tree(context *ctx, node *root, bool (*still_fails)(const char *text, void *data),
                 void *data)
{
    reducer r = {ctx, root, still_fails, data, false};
    reduce_node(&r, root, false);
    do {
        r.has_progressed = false;
        reduce_node(&r, root, true);
    } while (r.has_progressed);
}
