#include "target/spirv/module.h"

typedef struct spv_memo_entry {
    struct spv_memo_entry *next; /* in its bucket */
    spv_memo_value value;
    uint32_t hash;
    uint32_t op;
    uint32_t count;
    uint32_t operands[];
} memo_entry;

spv_module spv_new_module(context *ctx, arena *memory, uint32_t expected_instructions)
{
    enum {
        USUAL_WORDS_OF_INSTRUCTION = 5,
        USUAL_WORDS_OF_DECLARATIONS = 256,
    };
    spv_module m = {.ctx = ctx, .memory = memory};
    m.bucket_mask = (uint32_t)low_bits(highest_bit(expected_instructions | 64) + 1);
    m.buckets = ARENA_ARRAY(memory, memo_entry *, m.bucket_mask + 1);
    VEC_RESERVE(memory, &m.sections[SPV_CODE], USUAL_WORDS_OF_INSTRUCTION * expected_instructions);
    VEC_RESERVE(memory, &m.sections[SPV_GLOBALS], USUAL_WORDS_OF_DECLARATIONS);
    VEC_RESERVE(memory, &m.sections[SPV_DECORATIONS], USUAL_WORDS_OF_DECLARATIONS);
    return m;
}

void spv_reserve(spv_module *m, spv_section section, size_t written, size_t more)
{
    if (written + more > SpvOpCodeMask) {
        error_at(m->ctx, NO_LOC, "a list needs %zu words; a SPIR-V instruction holds %u",
                 written + more, SpvOpCodeMask);
        context_refuse(m->ctx);
    }
    VEC_RESERVE(m->memory, &m->sections[section], m->sections[section].count + more);
}

/* Returns the new words. */
static uint32_t *lengthen(spv_module *m, spv_section section, uint32_t start, size_t count)
{
    spv_words *words = &m->sections[section];
    spv_reserve(m, section, words->count - start, count);
    words->items[start] += (uint32_t)count << SpvWordCountShift;
    words->count += (uint32_t)count;
    return words->items + words->count - count;
}

void spv_extend(spv_module *m, spv_section section, uint32_t start, const uint32_t *operands,
                size_t count)
{
    uint32_t *words = lengthen(m, section, start, count);
    for (size_t i = 0; i < count; i++)
        words[i] = operands[i];
}

static size_t count_string_words(const char *text)
{
    return strlen(text) / 4 + 1;
}

static void pack_string(uint32_t *words, size_t count, const char *text)
{
    memset(words, 0, count * sizeof *words);
    for (size_t i = 0; text[i] != '\0'; i++)
        words[i / 4] |= (uint32_t)(uint8_t)text[i] << 8 * (i % 4);
}

void spv_extend_with_string(spv_module *m, spv_section section, uint32_t start, const char *text)
{
    size_t count = count_string_words(text);
    pack_string(lengthen(m, section, start, count), count, text);
}

static void add_with_string(spv_module *m, spv_section section, SpvOp op, const uint32_t *operands,
                            size_t count, const char *text)
{
    uint32_t start = m->sections[section].count;
    spv_add(m, section, op, operands, count);
    spv_extend_with_string(m, section, start, text);
}

static void add_buckets(spv_module *m)
{
    uint32_t mask = m->bucket_mask * 4 + 3;
    memo_entry **buckets = ARENA_ARRAY(m->memory, memo_entry *, (size_t)mask + 1);
    for (uint32_t i = 0; i <= m->bucket_mask; i++) {
        while (m->buckets[i]) {
            memo_entry *entry = m->buckets[i];
            m->buckets[i] = entry->next;
            entry->next = buckets[entry->hash & mask];
            buckets[entry->hash & mask] = entry;
        }
    }
    m->buckets = buckets;
    m->bucket_mask = mask;
}

static bool has_operands(const memo_entry *entry, const uint32_t *operands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (entry->operands[i] != operands[i])
            return false;
    }
    return true;
}

spv_memo_value *spv_recall(spv_module *m, uint32_t op, const uint32_t *operands, size_t count)
{
    uint64_t stirred = op;
    for (size_t i = 0; i < count; i++)
        stirred = hash_word(stirred, operands[i]);
    uint32_t hash = (uint32_t)(stirred >> 32);

    memo_entry **bucket = &m->buckets[hash & m->bucket_mask];
    for (memo_entry *known = *bucket; known; known = known->next) {
        if (known->hash == hash && known->op == op && known->count == count &&
            has_operands(known, operands, count))
            return &known->value;
    }

    memo_entry *entry = arena_alloc(m->memory, sizeof *entry + count * sizeof *operands);
    *entry = (memo_entry){.next = *bucket, .hash = hash, .op = op, .count = (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        entry->operands[i] = operands[i];
    *bucket = entry;
    if (m->memo_count++ > m->bucket_mask)
        add_buckets(m);
    return &entry->value;
}

static uint32_t *memo_of_string(spv_module *m, uint32_t op, const char *text)
{
    size_t count = count_string_words(text);
    uint32_t *words = arena_alloc(m->memory, count * sizeof *words);
    pack_string(words, count, text);
    return spv_memo(m, op, words, count);
}

static inline spv_id declare(spv_module *m, SpvOp op, const uint32_t *operands, size_t count,
                             size_t result_position)
{
    uint32_t *id = spv_memo(m, op, operands, count);
    if (*id == 0) {
        uint32_t *words = spv_begin(m, SPV_GLOBALS, op, count + 1);
        words[result_position] = *id = spv_new_id(m);
        for (size_t i = 0; i < count; i++)
            words[i + (i >= result_position)] = operands[i];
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
    static const struct {
        SpvCapability capability;
        uint32_t core_version;
        const char *name;
    } extensions[] = {
#include "target/spirv/extensions.def"
    };
    if ((*spv_memo(m, SpvOpCapability, SPV_LIST(capability)))++ != 0)
        return;
    spv_add(m, SPV_CAPABILITIES, SpvOpCapability, SPV_LIST(capability));
    for (size_t i = 0; capability >= extensions[0].capability && i < COUNT_OF(extensions); i++) {
        if (extensions[i].capability == capability)
            spv_require_extension(m, extensions[i].name, extensions[i].core_version);
    }
}

void spv_require_extension(spv_module *m, const char *name, uint32_t core_version)
{
    if (m->version < core_version && (*memo_of_string(m, SpvOpExtension, name))++ == 0)
        add_with_string(m, SPV_EXTENSIONS, SpvOpExtension, NULL, 0, name);
}

static spv_id declare_string(spv_module *m, spv_section section, SpvOp op, const char *text)
{
    uint32_t *id = memo_of_string(m, op, text);
    if (*id == 0) {
        *id = spv_new_id(m);
        add_with_string(m, section, op, id, 1, text);
    }
    return *id;
}

spv_id spv_import(spv_module *m, const char *name)
{
    return declare_string(m, SPV_IMPORTS, SpvOpExtInstImport, name);
}

spv_id spv_import_glsl(spv_module *m)
{
    if (m->glsl_import == 0)
        m->glsl_import = spv_import(m, "GLSL.std.450");
    return m->glsl_import;
}

spv_id spv_string(spv_module *m, const char *text)
{
    return declare_string(m, SPV_STRINGS, SpvOpString, text);
}

void spv_decorate(spv_module *m, spv_id id, uint32_t member, const uint32_t *decoration,
                  size_t count)
{
    bool is_member = member != SPV_WHOLE;
    SpvOp op = is_member ? SpvOpMemberDecorate : SpvOpDecorate;
    uint32_t *words = spv_begin(m, SPV_DECORATIONS, op, 1 + is_member + count);
    *words++ = id;
    if (is_member)
        *words++ = member;
    for (size_t i = 0; i < count; i++)
        words[i] = decoration[i];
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
    char *at = out->bytes.items + out->bytes.count;
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) {
        for (size_t i = 0; i < count; i++)
            memcpy(at + i * sizeof *words, &(uint32_t){__builtin_bswap32(words[i])}, sizeof *words);
    } else if (count > 0) {
        memcpy(at, words, count * sizeof *words);
    }
    out->bytes.count += (uint32_t)(count * sizeof *words);
}

size_t spv_count_bytes(const spv_module *m)
{
    size_t words = 0;
    for (spv_section section = 0; section < SPV_SECTION_COUNT; section++)
        words += m->sections[section].count;
    return words * sizeof(uint32_t);
}

void spv_write(const spv_module *m, buffer *out)
{
    enum {
        HEADER_BYTES = 20
    };
    VEC_RESERVE(out->memory, &out->bytes, out->bytes.count + HEADER_BYTES + spv_count_bytes(m));
    const uint32_t unregistered_generator = 0;
    write_words(out,
                SPV_LIST(SpvMagicNumber, m->version, unregistered_generator, m->last_id + 1, 0));
    for (spv_section section = 0; section < SPV_SECTION_COUNT; section++)
        write_words(out, m->sections[section].items, m->sections[section].count);
}
