/* The preprocessor. It runs in step with the parser, which pulls one token at a time. */
#ifndef SHALE_FRONT_GLSL_PREPROCESS_H
#define SHALE_FRONT_GLSL_PREPROCESS_H

#include "front/glsl/dialect.h"
#include "front/glsl/glsl.h"
#include "front/glsl/token.h"

typedef struct glsl_preprocessor glsl_preprocessor;

/* Reads any #version and fills in `dialect`, which must stay in place: #extension and #pragma
 * change it as they go by. #line changes what diagnostics say, and never a token's place.
 * Everything, spellings and types too, is in the context's lasting arena. */
glsl_preprocessor *glsl_begin_preprocessing(context *ctx, const source_file *file, ir_stage stage,
                                            const glsl_options *options, glsl_dialect *dialect);

/* After the last token, TOKEN_END for ever. Faults are reported and skipped. */
void glsl_next_token(glsl_preprocessor *pp, glsl_token *token);

/* Names are numbered from 0 as they first appear, in each preprocessor on its own. */
const char *glsl_name(const glsl_preprocessor *pp, uint32_t name);
uint32_t glsl_intern(glsl_preprocessor *pp, const char *spelling);

/* Whether a name is a reserved word, and so has been reported. */
bool glsl_was_refused(const glsl_preprocessor *pp, uint32_t name);

/* If a name would be a keyword or a type in another dialect, adds a note to the last error that
 * says in which. */
void glsl_explain_name(glsl_preprocessor *pp, uint32_t name, source_loc loc);

/* Appends the text after preprocessing. Lines keep their numbers, and #version, #extension,
 * #pragma and #line stay. */
void glsl_preprocess_to_text(context *ctx, const source_file *file, ir_stage stage,
                             const glsl_options *options, buffer *out);

#endif
