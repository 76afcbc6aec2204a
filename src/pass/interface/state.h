/* The uniforms that lowerings add to a shader. Whoever draws fills them, by these names. */
#ifndef SHALE_PASS_INTERFACE_STATE_H
#define SHALE_PASS_INTERFACE_STATE_H

/* Two vec3: a window position is xyz / w * scale + offset. */
#define STATE_VIEWPORT_SCALE "gl_ViewportScale"
#define STATE_VIEWPORT_OFFSET "gl_ViewportOffset"

/* A float: the height of the framebuffer, in pixels. */
#define STATE_WINDOW_HEIGHT "gl_WindowHeight"

/* Each a vec4[8] of user clip planes. The first is OpenGL's own, in eye space, and meets
 * gl_ClipVertex. The second is in clip space, and meets gl_Position where there is none. */
#define STATE_EYE_CLIP_PLANES "gl_ClipPlane"
#define STATE_CLIP_SPACE_PLANES "gl_ClipSpacePlane"

/* A vec3[32]: the width, height and depth of the first level of the texture at each unit. */
#define STATE_TEXTURE_SIZES "gl_TextureSize"

/* With a binding after it, the array that stands for all atomic counters of that binding. */
#define STATE_COUNTERS "gl_Counters"

/* A vec4 and a vec2: the tessellation levels of a program that has no control shader. */
#define STATE_OUTER_LEVELS "gl_DefaultOuterLevel"
#define STATE_INNER_LEVELS "gl_DefaultInnerLevel"

#endif
