/* The part of a Mali-400 driver that loads a program: it finds the code in the binary, and fills
 * the hardware's state from the reflection. Where a driver would write to the GPU, this prints.
 *
 *     cc mali_driver.c $(pkg-config --cflags --libs shale) -o mali_driver && ./mali_driver
 */
#include <shale/shale.h>
#include <stdio.h>
#include <string.h>

static const char vertex_shader[] = "attribute vec4 position;\n"
                                    "uniform mat4 transform;\n"
                                    "varying vec2 uv;\n"
                                    "void main() {\n"
                                    "    uv = position.xy * 0.5 + 0.5;\n"
                                    "    gl_Position = transform * position;\n"
                                    "}\n";

static const char fragment_shader[] = "uniform sampler2D picture;\n"
                                      "varying vec2 uv;\n"
                                      "void main() { gl_FragColor = texture2D(picture, uv); }\n";

typedef struct bytes {
    const uint8_t *start;
    size_t size;
} bytes;

/* An MBS1 chunk is a tag of four characters, a 32-bit size, and that many bytes. */
static bytes find_chunk(bytes within, size_t offset, const char *tag)
{
    while (offset + 8 <= within.size) {
        const uint8_t *at = within.start + offset;
        size_t size = at[4] | (size_t)at[5] << 8 | (size_t)at[6] << 16 | (size_t)at[7] << 24;
        if (size > within.size - offset - 8)
            break;
        if (memcmp(at, tag, 4) == 0)
            return (bytes){at + 8, size};
        offset += 8 + size;
    }
    return (bytes){NULL, 0};
}

/* A shader's chunk starts with a word that names the core. */
static bytes find_code(const shale_output *output, const char *shader_tag)
{
    bytes container = find_chunk((bytes){output->bytes, output->size}, 0, "MBS1");
    return find_chunk(find_chunk(container, 0, shader_tag), 4, "DBIN");
}

static uint32_t number(const shale_fact *record, const char *key)
{
    return (uint32_t)shale_fact_integer(shale_fact_get(record, key));
}

static void load_vertex_shader(bytes code, const shale_fact *facts)
{
    uint32_t command = (number(facts, "instructions") - 1) << 10 | number(facts, "prefetch") << 20;
    printf("GP: %zu bytes of code, command word 0x%08x\n", code.size, command);

    const shale_fact *uniforms = shale_fact_get(facts, "uniforms");
    for (size_t i = 0; shale_fact_at(uniforms, i); i++) {
        const shale_fact *uniform = shale_fact_at(uniforms, i);
        printf("    row %u: %s\n", number(uniform, "slot"),
               shale_fact_string(shale_fact_get(uniform, "name")));
    }

    const shale_fact *constants = shale_fact_get(facts, "constants");
    for (size_t i = 0; shale_fact_at(constants, i); i++) {
        const shale_fact *row = shale_fact_at(constants, i);
        printf("    row %u:", number(row, "slot"));
        for (size_t lane = 0; lane < 4; lane++)
            printf(" %g", shale_fact_real(shale_fact_at(shale_fact_get(row, "values"), lane)));
        putchar('\n');
    }
}

static void load_fragment_shader(bytes code, const shale_fact *program)
{
    const shale_fact *facts = shale_fact_get(program, "fragment");
    const shale_fact *slots = shale_fact_get(program, "varying_slots");
    uint64_t varying_types = 0;
    for (size_t i = 0; shale_fact_at(slots, i); i++)
        varying_types |= (uint64_t)number(shale_fact_at(slots, i), "type_code") << 3 * i;

    printf("PP: %zu bytes of code; bits for the render state:\n", code.size);
    printf("    word 8:  0x%08x\n", number(facts, "color_register") * 0x11110000U);
    printf("    word 9:  the code's address | %u\n", number(facts, "first_instruction_words"));
    printf("    word 10: 0x%08x\n", (uint32_t)varying_types);
    printf("    word 13: 0x%08x\n", number(program, "varying_bytes") / 8);
}

int main(void)
{
    shale_job *job = shale_create(NULL);
    shale_set_option(job, "target", "mali-400");
    shale_set_option(job, "reflection", NULL);
    shale_add_source(job, "quad.vert", vertex_shader, strlen(vertex_shader));
    shale_add_source(job, "quad.frag", fragment_shader, strlen(fragment_shader));

    shale_status status = shale_compile(job);
    for (size_t i = 0; shale_diagnostic_at(job, i); i++)
        fputs(shale_diagnostic_at(job, i)->rendered, stderr);
    if (status == SHALE_OK) {
        const shale_output *output = shale_output_at(job, 0);
        load_vertex_shader(find_code(output, "CVER"), shale_fact_get(output->reflection, "vertex"));
        load_fragment_shader(find_code(output, "CFRA"), output->reflection);
    }
    shale_destroy(job);
    return status != SHALE_OK;
}
