#include "mesa.h"

#include "measure.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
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

double mesa_compile(const pipeline_job *job)
{
    GLuint handle = glCreateProgram();
    double milliseconds = 0;
    for (uint32_t i = 0; i < job->inputs.count; i++) {
        const pipeline_input *input = &job->inputs.items[i];
        GLuint shader =
            glCreateShader(input->stage == IR_STAGE_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, &input->bytes, NULL);
        double start = cpu_milliseconds();
        glCompileShader(shader);
        milliseconds += cpu_milliseconds() - start;
        glAttachShader(handle, shader);
        glDeleteShader(shader);
    }

    double start = cpu_milliseconds();
    glLinkProgram(handle);
    milliseconds += cpu_milliseconds() - start;

    GLint is_linked;
    glGetProgramiv(handle, GL_LINK_STATUS, &is_linked);
    glDeleteProgram(handle);
    return is_linked ? milliseconds : -1;
}
