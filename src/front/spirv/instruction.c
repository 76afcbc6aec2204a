/* Checked access to the words of an instruction, and to the ids that they name. */
#include "front/spirv/reader.h"

void spirv_fail(const spirv_reader *r, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_at(r->ctx, SEVERITY_ERROR, r->b.loc, format, arguments);
    va_end(arguments);
    context_abandon(r->ctx);
}

void spirv_require(const spirv_reader *r, bool condition, const char *fault)
{
    if (!condition)
        spirv_fail(r, "malformed SPIR-V: %s", fault);
}

void spirv_require_result_fits(const spirv_reader *r, bool fits)
{
    spirv_require(r, fits, "the result's type does not fit the operation");
}

void spirv_refuse_pointer_value(const spirv_reader *r)
{
    spirv_fail(r, "pointers as values (VariablePointers) are not supported");
}

uint32_t spirv_seek(spirv_reader *r, uint32_t offset)
{
    const spirv_module *module = r->module;
    r->b.loc = module->file->start + offset * (uint32_t)sizeof(uint32_t);
    r->b.flags = 0;
    spirv_require(r, offset < module->word_count, "the module ends inside a function");

    r->offset = offset;
    r->words = module->words + offset;
    r->count = r->words[0] >> SpvWordCountShift;
    r->op = (SpvOp)(r->words[0] & SpvOpCodeMask);
    spirv_require(r, r->count > 0, "an instruction has a length of 0");
    spirv_require(r, r->count <= module->word_count - offset,
                  "the module ends inside an instruction");
    return offset + r->count;
}

uint32_t spirv_word(const spirv_reader *r, uint32_t position)
{
    if (position >= r->count)
        spirv_fail(r, "malformed SPIR-V: an instruction of opcode %u lacks operands", r->op);
    return r->words[position];
}

char *spirv_unpack_text(arena *memory, const uint32_t *words, uint32_t count)
{
    size_t size = count * sizeof *words;
    char *text = ARENA_ARRAY(memory, char, size + 1);
    for (size_t i = 0; i < size; i++)
        text[i] = (char)(words[i / 4] >> 8 * (i % 4));
    return text;
}

const char *spirv_string(const spirv_reader *r, uint32_t *position)
{
    uint32_t first = *position;
    while (spirv_word(r, (*position)++) >> 24 != 0)
        continue;

    /* Names reach messages, where a control character could drive the user's terminal. */
    char *text = spirv_unpack_text(r->memory, r->words + first, *position - first);
    for (char *at = text; *at != '\0'; at++) {
        if ((uint8_t)*at < ' ')
            *at = '?';
    }
    return text;
}

spirv_id *spirv_id_at(spirv_reader *r, uint32_t position)
{
    uint32_t number = spirv_word(r, position);
    if (number == 0 || number >= r->module->id_bound)
        spirv_fail(r, "malformed SPIR-V: the id %u is outside the module's bound of %u", number,
                   r->module->id_bound);
    if (!r->ids[number])
        r->ids[number] = ARENA_NEW(r->memory, spirv_id);

    spirv_id *id = r->ids[number];
    if (id->owner && id->owner != r->b.function)
        spirv_fail(r, "malformed SPIR-V: %%%u belongs to another function", number);
    return id;
}

spirv_id *spirv_expect(spirv_reader *r, uint32_t position, spirv_id_kind kind)
{
    static const char names[][12] = {
        [ID_TYPE] = "a type",         [ID_VALUE] = "a value", [ID_POINTER] = "a pointer",
        [ID_FUNCTION] = "a function", [ID_LABEL] = "a label", [ID_STRING] = "a string",
    };
    spirv_id *id = spirv_id_at(r, position);
    if (id->kind == ID_UNDEFINED)
        spirv_fail(r, "malformed SPIR-V: %%%u is used before it is defined", r->words[position]);
    if (id->kind != kind)
        spirv_fail(r, "malformed SPIR-V: %%%u is not %s", r->words[position], names[kind]);
    return id;
}

spirv_id *spirv_claim(spirv_reader *r, uint32_t position, spirv_id_kind kind)
{
    spirv_id *id = spirv_id_at(r, position);
    spirv_require(r, id->kind == ID_UNDEFINED, "an id is defined twice");
    id->kind = (uint8_t)kind;
    return id;
}

const ir_type *spirv_data_type(spirv_reader *r, uint32_t position)
{
    const spirv_type *type = spirv_expect(r, position, ID_TYPE)->type;
    if (!type->ir && type->pointee)
        spirv_refuse_pointer_value(r);
    spirv_require(r, type->ir && type->ir->base != IR_VOID, "a type that holds data was expected");
    return type->ir;
}
