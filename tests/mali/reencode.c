/* Reads JSON lines of another compiler's code, {"file", "gp", "pp"}, from standard input. Every
 * word must decode, list, and encode to the same bits again. With a file name as the argument, it
 * prints that program's listing. */
#include "base/context.h"
#include "run/mali/words.h"
#include "target/mali/gp/isa.h"
#include "target/mali/pp/isa.h"

#include <jansson.h>
#include <stdio.h>

typedef struct job {
    const json_t *record;
    bool prints;
    bool passes;
} job;

static bool gp_reencodes(const uint32_t *words, uint32_t count, buffer *listing)
{
    if (!gp_disassemble(words, count, listing))
        return false;

    for (uint32_t i = 0; i < count; i += GP_INSTR_WORDS) {
        gp_instr instr;
        uint32_t again[GP_INSTR_WORDS];
        gp_decode(words + i, &instr);
        gp_encode(&instr, again);
        if (memcmp(words + i, again, sizeof again) != 0)
            return false;
    }
    return true;
}

static bool pp_reencodes(const uint32_t *words, uint32_t count, buffer *listing)
{
    if (!pp_disassemble(words, count, listing))
        return false;

    pp_program code = pp_decode_program(listing->memory, words, count);
    uint32_t count_again;
    const uint32_t *again =
        pp_encode_program(listing->memory, code.instrs.items, code.instrs.count, &count_again);
    return count_again == count && memcmp(words, again, count * sizeof *words) == 0;
}

static void check_record(context *ctx, void *data)
{
    job *work = data;
    const char *gp_text = json_string_value(json_object_get(work->record, "gp"));
    const char *pp_text = json_string_value(json_object_get(work->record, "pp"));
    uint32_t gp_count;
    uint32_t pp_count;
    const uint32_t *gp = mali_parse_words(&ctx->memory, gp_text ? gp_text : "", &gp_count);
    const uint32_t *pp = mali_parse_words(&ctx->memory, pp_text ? pp_text : "", &pp_count);

    buffer listing = {.memory = &ctx->memory};
    work->passes = gp && pp && gp_count + pp_count > 0 && gp_reencodes(gp, gp_count, &listing) &&
                   pp_reencodes(pp, pp_count, &listing);
    if (work->prints)
        printf("%s", buffer_string(&listing));
}

int main(int argc, char **argv)
{
    unsigned checked = 0;
    unsigned failed = 0;
    json_t *record;
    while ((record = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL))) {
        const char *name = json_string_value(json_object_get(record, "file"));
        if (argc < 2 || strcmp(name, argv[1]) == 0) {
            job work = {.record = record, .prints = argc > 1};
            context ctx;
            context_init(&ctx);
            context_run(&ctx, check_record, &work);
            context_free(&ctx);

            checked++;
            failed += !work.passes;
            if (!work.passes)
                printf("%s does not decode to the same bits\n", name);
        }
        json_decref(record);
    }
    printf("%u programs, %u failed\n", checked, failed);
    return checked == 0 || failed > 0 || !feof(stdin);
}
