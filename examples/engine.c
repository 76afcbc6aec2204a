/* An engine that compiles its shaders when it loads them, from memory, with includes of its own.
 *
 *     cc engine.c $(pkg-config --cflags --libs shale) -o engine && ./engine spirv
 */
#include <shale/shale.h>
#include <stdio.h>
#include <string.h>

static const char fog_library[] = "vec3 fog(vec3 color, float depth) {\n"
                                  "    return mix(vec3(0.5), color, exp2(-DENSITY * depth));\n"
                                  "}\n";

static const char fragment_shader[] =
    "#version 450\n"
    "#extension GL_GOOGLE_include_directive : require\n"
    "#include <fog.glsl>\n"
    "layout(location = 0) in vec4 color_and_depth;\n"
    "layout(location = 0) out vec4 result;\n"
    "void main() {\n"
    "    result = vec4(fog(color_and_depth.rgb, color_and_depth.w), 1);\n"
    "}\n";

static int find_include(void *user, const char *name, int is_system, const char *including_path,
                        shale_include *found)
{
    (void)user;
    (void)is_system;
    (void)including_path;
    found->path = "fog.glsl";
    found->bytes = fog_library;
    found->size = strlen(fog_library);
    return strcmp(name, found->path) == 0;
}

int main(int argc, char **argv)
{
    shale_job *job = shale_create(NULL);
    shale_set_option(job, "target", argc > 1 ? argv[1] : "spirv");
    shale_set_option(job, "define", "DENSITY=0.02");
    shale_set_includer(job, find_include, NULL);
    shale_add_source(job, "fog.frag", fragment_shader, strlen(fragment_shader));

    /* A failure of any call above comes out here. */
    shale_status status = shale_compile(job);
    for (size_t i = 0; shale_diagnostic_at(job, i); i++)
        fputs(shale_diagnostic_at(job, i)->rendered, stderr);
    if (status == SHALE_OK)
        printf("%zu bytes of code\n", shale_output_at(job, 0)->size);

    shale_destroy(job);
    return status != SHALE_OK;
}
