/* What the parts of the parser share: a place in the text, the names so far, and small tokens.
 * Lines matter, so a newline is never skipped but by read_line_end(). */
#ifndef SHALE_IR_TEXT_READER_H
#define SHALE_IR_TEXT_READER_H

#include "base/names.h"
#include "ir/text/spelling.h"

/* What a name stands for. The name's sigil says which member is used. */
typedef struct ir_binding {
    union {
        ir_instr *value;
        ir_variable *variable;
        ir_function *function;
        ir_type *type;
    };
    bool is_defined;
    const ir_function *scope; /* null outside functions */
    uint32_t depth;           /* of a structure: how deeply types nest in it */
    source_loc first_use;
    const char *name; /* without sigil, quotes and suffix */
    const char *written;
} ir_binding;

typedef struct ir_reader {
    context *ctx;
    const source_file *file;
    const char *next; /* never a blank or a comment */
    ir_shader *shader;
    name_table names;
    VEC(ir_binding *) bindings; /* by name id */
    VEC(struct ir_pending_call) calls;
} ir_reader;

/* A call may come before its callee. */
typedef struct ir_pending_call {
    ir_instr *call;
    const ir_binding *callee;
} ir_pending_call;

static inline source_loc reader_loc(const ir_reader *r)
{
    return r->file->start + (source_loc)(r->next - r->file->bytes);
}

void reader_skip(ir_reader *r, size_t length);
_Noreturn void reader_expected(ir_reader *r, const char *what);

bool reader_at_line_end(const ir_reader *r);
void reader_skip_empty_lines(ir_reader *r);
void read_line_end(ir_reader *r);

/* Punctuation, or a whole word. */
bool reader_accept(ir_reader *r, const char *token);
void reader_expect(ir_reader *r, const char *token);

/* Empty if no word comes next. */
ir_word reader_peek_word(const ir_reader *r);

/* The place of the next word in a list, or WORD_ABSENT with nothing read. */
uint32_t reader_accept_listed(ir_reader *r, const char *words);
uint32_t read_listed(ir_reader *r, const char *words, const char *what);

uint32_t read_count(ir_reader *r, uint32_t highest);

/* The `=value` that follows a key. */
uint32_t read_field(ir_reader *r, ir_field field, uint32_t highest);

/* The kind that the next literal has unless it is given one, or IR_NO_VALUE if none comes next. */
ir_kind reader_peek_literal(const ir_reader *r);
uint64_t read_lane(ir_reader *r, ir_kind kind);

/* A bare or quoted name, in lasting memory. */
const char *read_spelling(ir_reader *r);

/* A name with that sigil, which is empty for a function. */
ir_binding *read_name(ir_reader *r, const char *sigil);
ir_binding *read_defined_name(ir_reader *r, const char *sigil, const ir_function *scope);
ir_binding *read_new_name(ir_reader *r, const char *sigil, const ir_function *scope);

/* parse_declarations.c. Each follows its first word. `function` is null but for a local. */
const ir_type *ir_read_type(ir_reader *r);
void ir_read_struct(ir_reader *r, bool is_block);
void ir_read_variable(ir_reader *r, ir_mode mode, ir_function *function);

/* parse_function.c */
void ir_read_function(ir_reader *r);

#endif
