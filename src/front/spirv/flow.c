/* From the tree of constructs to the IR's control flow, whose jumps leave only the innermost loop.
 * A jump that goes further sets a flag and breaks, and the flag is tested after each loop on its
 * way. A switch is a row of ifs. */
#include "front/spirv/structure.h"

/* `loop` is the innermost scope that is a loop in the IR. */
static void build(spirv_reader *r, spirv_node *nodes, spirv_scope *loop);

static void build_region(spirv_reader *r, spirv_node *nodes, spirv_scope *loop)
{
    uint32_t outer = spirv_open_region(r);
    build(r, nodes, loop);
    spirv_close_region(r, outer);
}

static ir_variable *new_flag(ir_builder *b, const char *name)
{
    ir_variable *flag = ir_add_local(b->function, ir_scalar_type(IR_BOOL), name);
    ir_store(b, ir_variable_ref(flag), ir_bool(b, false));
    return flag;
}

static ir_value flag_of(spirv_reader *r, const spirv_node *jump)
{
    ir_variable **flag = &jump->scope->flags[jump->kind == NODE_CONTINUE];
    if (!*flag) {
        ir_builder at_head = ir_build_before(r->b.function, jump->scope->loop->begin->next);
        *flag = new_flag(&at_head, "leaves");
    }
    return ir_variable_ref(*flag);
}

static void build_jump(spirv_reader *r, const spirv_node *jump, spirv_scope *loop)
{
    if (jump->scope == loop) {
        ir_jump(&r->b, jump->kind == NODE_CONTINUE ? OP_continue : OP_break, loop->loop);
        return;
    }
    bool is_listed = false;
    for (uint32_t i = 0; i < loop->escapes.count; i++) {
        const spirv_node *other = loop->escapes.items[i];
        is_listed |= other->scope == jump->scope && other->kind == jump->kind;
    }
    if (!is_listed)
        VEC_PUSH(r->memory, &loop->escapes, jump);
    ir_jump(&r->b, OP_break, loop->loop);
}

/* The first two bits of either merge instruction's mask are numbered as the hints are. */
static ir_hint hint_of(const spirv_reader *r, const spirv_block *header)
{
    if (header->merge == 0)
        return IR_HINT_NONE;
    const uint32_t *merge = r->module->words + header->merge;
    uint32_t position = (*merge & SpvOpCodeMask) == SpvOpLoopMerge ? 3 : 2;
    uint32_t mask = position < *merge >> SpvWordCountShift ? merge[position] & 3 : 0;
    return (ir_hint)MIN(mask, IR_HINT_KEEP);
}

static void build_scope(spirv_reader *r, const spirv_node *node, spirv_scope *outer)
{
    spirv_scope *scope = node->scope;
    if (!scope->needs_loop) {
        build(r, node->body, outer);
        return;
    }
    scope->loop = ir_begin_loop(&r->b);
    if (scope->header)
        scope->loop->hint = hint_of(r, scope->header);
    build_region(r, node->body, scope);
    if (!scope->header)
        ir_jump(&r->b, OP_break, scope->loop);
    ir_leave(&r->b, scope->loop);

    for (uint32_t i = 0; i < scope->escapes.count; i++) {
        const spirv_node *jump = scope->escapes.items[i];
        ir_construct *test = ir_begin_if(&r->b, ir_load(&r->b, flag_of(r, jump)));
        build_jump(r, jump, outer);
        ir_leave(&r->b, test);
    }
}

static void build_if(spirv_reader *r, const spirv_node *node, spirv_scope *loop)
{
    spirv_seek(r, node->block->terminator);
    ir_construct *branch = ir_begin_if(&r->b, spirv_operand(r, 1, 'b', 1));
    branch->hint = hint_of(r, node->block);
    build_region(r, node->body, loop);
    ir_enter_else(&r->b, branch);
    build_region(r, node->other, loop);
    ir_leave(&r->b, branch);
}

static ir_value either(ir_builder *b, ir_value first, ir_value second)
{
    return first.def ? ir_binary(b, OP_ior, first, second) : second;
}

static void build_case_conditions(spirv_reader *r, const spirv_node *node)
{
    ir_builder *b = &r->b;
    spirv_seek(r, node->block->terminator);
    ir_value selector = spirv_operand(r, 1, 'i', 1);
    ir_value matches_any = IR_NONE;
    uint32_t words = node->literal_words;
    for (uint32_t position = 3; position + words < r->count; position += words + 1) {
        uint64_t literal =
            r->words[position] | (words == 2 ? (uint64_t)r->words[position + 1] << 32 : 0);
        ir_value matches =
            ir_binary(b, OP_ieq, selector, ir_integer(b, ir_kind_of(selector), (int64_t)literal));
        spirv_node *target = node->targets[position + words];
        if (target)
            target->condition = either(b, target->condition, matches);
        if (node->targets[2])
            matches_any = either(b, matches_any, matches);
    }

    spirv_node *fallback = node->targets[2];
    if (fallback) {
        ir_value matches_none =
            matches_any.def ? ir_unary(b, OP_inot, matches_any) : ir_bool(b, true);
        fallback->condition = either(b, fallback->condition, matches_none);
    }
}

static void build_switch(spirv_reader *r, const spirv_node *node, spirv_scope *loop)
{
    ir_builder *b = &r->b;
    build_case_conditions(r, node);
    for (spirv_node *each = node->body; each; each = each->next) {
        if (each->other)
            each->other->fall_flag = new_flag(b, "falls");
        ir_value runs = each->condition;
        if (each->is_fallen_into)
            runs = either(b, runs, ir_load(b, ir_variable_ref(each->fall_flag)));

        /* Optimisers wrap a function in a switch that has only a default, to leave it early. */
        if (ir_is_constant(runs) && ir_constant_bits(runs, 0) != 0) {
            build_scope(r, each, loop);
            continue;
        }
        ir_construct *branch = ir_begin_if(b, runs);
        uint32_t outer = spirv_open_region(r);
        build_scope(r, each, loop);
        spirv_close_region(r, outer);
        ir_leave(b, branch);
    }
}

static void build_block(spirv_reader *r, const spirv_block *block, const spirv_scope *loop)
{
    spirv_read_block(r, block);
    spirv_seek(r, block->terminator);
    if (r->op == SpvOpReturnValue) {
        spirv_require(r, r->returned.def != NULL, "a void function returns a value");
        spirv_store_parts(r, r->returned, spirv_parts_of_type(r, 1, r->returned.def->ref.type));
    }

    /* The IR goes on after a discard, which must not keep a loop from ending. */
    bool kills = r->op == SpvOpKill || r->op == SpvOpTerminateInvocation;
    if (kills)
        ir_discard(&r->b, ir_bool(&r->b, true));
    if (r->op == SpvOpReturn || r->op == SpvOpReturnValue || (kills && loop))
        ir_return(&r->b);
}

static void build(spirv_reader *r, spirv_node *nodes, spirv_scope *loop)
{
    for (const spirv_node *node = nodes; node; node = node->next) {
        switch (node->kind) {
        case NODE_BLOCK:
            build_block(r, node->block, loop);
            break;
        case NODE_IF:
            build_if(r, node, loop);
            break;
        case NODE_SCOPE:
            build_scope(r, node, loop);
            break;
        case NODE_SWITCH:
            build_switch(r, node, loop);
            break;
        case NODE_FALL:
            ir_store(&r->b, ir_variable_ref(node->other->fall_flag), ir_bool(&r->b, true));
            break;
        default:
            if (node->scope != loop)
                ir_store(&r->b, flag_of(r, node), ir_bool(&r->b, true));
            build_jump(r, node, loop);
        }
    }
}

void spirv_build_structure(spirv_reader *r, spirv_node *nodes)
{
    build(r, nodes, NULL);
    ir_function *function = r->b.function;
    if (function->end.previous->op == OP_return)
        ir_remove(function, function->end.previous);
}
