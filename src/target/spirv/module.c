#include "target/spirv/module.h"

void spv_extend(spv_module *m, spv_section section, uint32_t start, const uint32_t *operands,
                size_t count)
{
    spv_words *words = &m->sections[section];
    if (words->count - start + count > SpvOpCodeMask) {
        error_at(m->ctx, NO_LOC, "a list needs %zu words; a SPIR-V instruction holds %u",
                 words->count - start + count, SpvOpCodeMask);
        context_refuse(m->ctx);
    }
    VEC_RESERVE(m->memory, words, words->count + count);
    for (size_t i = 0; i < count; i++)
        words->items[words->count++] = operands[i];
    words->items[start] += (uint32_t)count << SpvWordCountShift;
}

void spv_add(spv_module *m, spv_section section, SpvOp op, const uint32_t *operands, size_t count)
{
    spv_words *words = &m->sections[section];
    VEC_PUSH(m->memory, words, (uint32_t)op | 1U << SpvWordCountShift);
    spv_extend(m, section, words->count - 1, operands, count);
}

void spv_extend_with_string(spv_module *m, spv_section section, uint32_t start, const char *text)
{
    size_t length = strlen(text);
    for (size_t first = 0; first <= length; first += 4) {
        uint32_t word = 0;
        for (size_t i = first; i < MIN(first + 4, length); i++)
            word |= (uint32_t)(uint8_t)text[i] << 8 * (i - first);
        spv_extend(m, section, start, &word, 1);
    }
}

static void add_with_string(spv_module *m, spv_section section, SpvOp op, const uint32_t *operands,
                            size_t count, const char *text)
{
    uint32_t start = m->sections[section].count;
    spv_add(m, section, op, operands, count);
    spv_extend_with_string(m, section, start, text);
}

static uint32_t *memo_of_bytes(spv_module *m, uint32_t op, const void *bytes, size_t size)
{
    char small[64];
    char *key = sizeof op + size <= sizeof small ? small : arena_alloc(m->memory, sizeof op + size);
    memcpy(key, &op, sizeof op);
    if (size > 0)
        memcpy(key + sizeof op, bytes, size);

    uint32_t index = name_intern(m->memory, &m->keys, key, sizeof op + size);
    if (index == m->memos.count)
        VEC_PUSH(m->memory, &m->memos, 0);
    return &m->memos.items[index];
}

uint32_t *spv_memo(spv_module *m, uint32_t op, const uint32_t *operands, size_t count)
{
    return memo_of_bytes(m, op, operands, count * sizeof *operands);
}

static spv_id declare(spv_module *m, SpvOp op, const uint32_t *operands, size_t count,
                      size_t result_position)
{
    uint32_t *id = spv_memo(m, op, operands, count);
    if (*id == 0) {
        *id = spv_new_id(m);
        uint32_t start = m->sections[SPV_GLOBALS].count;
        spv_add(m, SPV_GLOBALS, op, operands, result_position);
        spv_extend(m, SPV_GLOBALS, start, id, 1);
        if (count > result_position)
            spv_extend(m, SPV_GLOBALS, start, operands + result_position, count - result_position);
    }
    return *id;
}

spv_id spv_type(spv_module *m, SpvOp op, const uint32_t *operands, size_t count)
{
    return declare(m, op, operands, count, 0);
}

spv_id spv_constant(spv_module *m, SpvOp op, const uint32_t *operands, size_t count)
{
    return declare(m, op, operands, count, 1);
}

void spv_require(spv_module *m, SpvCapability capability)
{
    if ((*spv_memo(m, SpvOpCapability, SPV_LIST(capability)))++ == 0)
        spv_add(m, SPV_CAPABILITIES, SpvOpCapability, SPV_LIST(capability));
}

void spv_require_extension(spv_module *m, const char *name, uint32_t core_version)
{
    if (m->version < core_version && (*memo_of_bytes(m, SpvOpExtension, name, strlen(name)))++ == 0)
        add_with_string(m, SPV_EXTENSIONS, SpvOpExtension, NULL, 0, name);
}

static spv_id declare_string(spv_module *m, spv_section section, SpvOp op, const char *text)
{
    uint32_t *id = memo_of_bytes(m, op, text, strlen(text));
    if (*id == 0) {
        *id = spv_new_id(m);
        add_with_string(m, section, op, id, 1, text);
    }
    return *id;
}

spv_id spv_import_glsl(spv_module *m)
{
    return declare_string(m, SPV_IMPORTS, SpvOpExtInstImport, "GLSL.std.450");
}

spv_id spv_string(spv_module *m, const char *text)
{
    return declare_string(m, SPV_STRINGS, SpvOpString, text);
}

void spv_decorate(spv_module *m, spv_id id, uint32_t member, const uint32_t *decoration,
                  size_t count)
{
    uint32_t start = m->sections[SPV_DECORATIONS].count;
    if (member == SPV_WHOLE)
        spv_add(m, SPV_DECORATIONS, SpvOpDecorate, &id, 1);
    else
        spv_add(m, SPV_DECORATIONS, SpvOpMemberDecorate, SPV_LIST(id, member));
    spv_extend(m, SPV_DECORATIONS, start, decoration, count);
}

void spv_name(spv_module *m, spv_id id, uint32_t member, const char *name)
{
    if (member == SPV_WHOLE)
        add_with_string(m, SPV_NAMES, SpvOpName, &id, 1, name);
    else
        add_with_string(m, SPV_NAMES, SpvOpMemberName, SPV_LIST(id, member), name);
}

static void write_words(buffer *out, const uint32_t *words, size_t count)
{
    VEC_RESERVE(out->memory, &out->bytes, out->bytes.count + 4 * count);
    uint8_t *at = (uint8_t *)out->bytes.items + out->bytes.count;
    for (size_t i = 0; i < count; i++, at += 4) {
        uint32_t word = words[i];
        at[0] = (uint8_t)word;
        at[1] = (uint8_t)(word >> 8);
        at[2] = (uint8_t)(word >> 16);
        at[3] = (uint8_t)(word >> 24);
    }
    out->bytes.count += 4 * (uint32_t)count;
}

void spv_write(const spv_module *m, buffer *out)
{
    const uint32_t unregistered_generator = 0;
    write_words(out,
                SPV_LIST(SpvMagicNumber, m->version, unregistered_generator, m->last_id + 1, 0));
    for (spv_section section = 0; section < SPV_SECTION_COUNT; section++)
        write_words(out, m->sections[section].items, m->sections[section].count);
}
