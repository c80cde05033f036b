/* Shader sources, as the program wrote them and as the driver gets them. */
#ifndef GLL_LAYER_GL_SOURCES_H
#define GLL_LAYER_GL_SOURCES_H

#include "layer/gl/drivers.h"
#include "layer/report.h"

/* The text for the driver, from malloc; or null if the program's own is to go. */
char *gll_layer_rewrite(layer_driver *driver, GLuint shader, GLsizei count,
                        const GLchar *const *strings, const GLint *lengths);

bool gll_layer_has_rewritten_any(void);

/* What the driver holds for a shader. Both are from malloc. */
typedef struct layer_source {
    char *text;     /* null if it holds none, or if the layer has never rewritten any shader */
    char *original; /* null unless `text` is rewritten */
} layer_source;

layer_source gll_layer_read_source(layer_driver *driver, GLuint shader);
void gll_layer_free_source(layer_source source);

/* Whether a source that is not rewritten asks for an extension that the layer offers. */
bool gll_layer_was_left_out(layer_driver *driver, const char *source);

#endif
