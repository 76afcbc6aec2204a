/* What the parts of the printer share. */
#ifndef SHALE_IR_TEXT_PRINTER_H
#define SHALE_IR_TEXT_PRINTER_H

#include "base/names.h"
#include "ir/text/spelling.h"

typedef struct printer {
    buffer *out;
    arena *memory;
    name_table names;
    VEC(uint32_t) name_uses; /* by name id */
    map suffixes;            /* by variable, function or structure: which of its name it is */
    map value_numbers;       /* by instruction */
    uint32_t value_count;
    VEC(const ir_type *) structs; /* each after those that it contains */
    VEC(const ir_type *) pointer_targets;
    uint32_t depth;
    bool shows_analyses;

    const ir_instr *wanted; /* by ir_print_instr() */
    uint32_t wanted_start;
    uint32_t wanted_end;
} printer;

void print_text(printer *p, const char *text);
void print_word(printer *p, const char *words, uint32_t index);
void print_flags(printer *p, const char *words, uint32_t bits);
void print_field_value(printer *p, ir_field field, uint32_t value);
void print_nonzero(printer *p, const char *key, uint32_t value);
void print_spelling(printer *p, const char *name);
bool printer_is_declared(const printer *p, const void *object);
void print_name(printer *p, const void *object, const char *sigil, const char *name);
void printer_declare_type(printer *p, const ir_type *type);
void printer_declare_variables(printer *p, const ir_variable_list *variables);
void printer_declare_function(printer *p, const ir_function *function);
void print_constant(printer *p, ir_value value);
void print_type(printer *p, const ir_type *type);
void print_struct(printer *p, const ir_type *type);
void print_variables(printer *p, const ir_variable_list *variables, const char *indent);

#endif
