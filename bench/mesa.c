#include "mesa.h"

#include "measure.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <stdlib.h>

const char *mesa_start(void)
{
    setenv("LIBGL_ALWAYS_SOFTWARE", "true", 1);
    setenv("GALLIUM_DRIVER", "softpipe", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("allow_glsl_extension_directive_midshader", "true", 1);

    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return NULL;
    EGLContext gl = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
    if (!eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl) ||
        !strstr((const char *)glGetString(GL_RENDERER), "softpipe"))
        return NULL;
    return strstr((const char *)glGetString(GL_VERSION), "Mesa");
}

static GLuint load_shader(const pipeline_job *job, const pipeline_input *input)
{
    /* The text runs on to the end of its file, which is terminated. */
    const char *directive = strstr(input->bytes, "#version");
    char version[32] = "";
    if ((!directive || directive >= input->bytes + input->size) && job->glsl.default_version != 0)
        snprintf(version, sizeof version, "#version %u\n", job->glsl.default_version);

    GLuint shader =
        glCreateShader(input->stage == IR_STAGE_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(shader, 2, (const char *[]){version, input->bytes},
                   (GLint[]){-1, (GLint)input->size});
    return shader;
}

double mesa_compile(const pipeline_job *job)
{
    GLuint handle = glCreateProgram();
    double microseconds = 0;
    for (uint32_t i = 0; i < job->inputs.count; i++) {
        GLuint shader = load_shader(job, &job->inputs.items[i]);
        double start = cpu_microseconds();
        glCompileShader(shader);
        microseconds += cpu_microseconds() - start;
        glAttachShader(handle, shader);
        glDeleteShader(shader);
    }

    double start = cpu_microseconds();
    glLinkProgram(handle);
    microseconds += cpu_microseconds() - start;

    GLint is_linked;
    glGetProgramiv(handle, GL_LINK_STATUS, &is_linked);
    glDeleteProgram(handle);
    return is_linked ? microseconds : -1;
}
