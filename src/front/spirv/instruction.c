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

uint32_t spirv_seek(spirv_reader *r, uint32_t offset)
{
    const spirv_module *module = r->module;
    r->b.loc = module->file->start + offset * (uint32_t)sizeof(uint32_t);
    r->b.flags = 0;
    spirv_require(r, offset < module->word_count, "the module ends inside a function");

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

const char *spirv_string(const spirv_reader *r, uint32_t *position)
{
    uint32_t first = *position;
    while (spirv_word(r, (*position)++) >> 24 != 0)
        continue;

    size_t size = (*position - first) * sizeof(uint32_t);
    char *text = arena_alloc(r->memory, size);
    for (size_t i = 0; i < size; i++) {
        /* Names reach messages, where a control character could drive the user's terminal. */
        uint8_t byte = (uint8_t)(r->words[first + i / 4] >> 8 * (i % 4));
        text[i] = (char)(byte != 0 && byte < ' ' ? '?' : byte);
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
        [ID_FUNCTION] = "a function", [ID_LABEL] = "a label",
    };
    spirv_id *id = spirv_id_at(r, position);
    if (id->kind == ID_UNDEFINED)
        spirv_fail(r, "malformed SPIR-V: %%%u is used before it is defined", r->words[position]);
    if (id->kind != kind)
        spirv_fail(r, "malformed SPIR-V: %%%u is not %s", r->words[position], names[kind]);
    return id;
}

const ir_type *spirv_data_type(spirv_reader *r, uint32_t position)
{
    const spirv_type *type = spirv_expect(r, position, ID_TYPE)->type;
    if (!type->ir && type->pointee)
        spirv_fail(r, "pointers as values (VariablePointers) are not supported");
    spirv_require(r, type->ir && type->ir->base != IR_VOID, "a type that holds data was expected");
    return type->ir;
}
