/* What the layers say on standard error. */
#ifndef GLL_LAYER_REPORT_H
#define GLL_LAYER_REPORT_H

typedef enum layer_verbosity { LAYER_QUIET = 1, LAYER_REASONS, LAYER_SOURCES } layer_verbosity;

/* What GLSL_LOWER_DEBUG asks for. */
layer_verbosity gll_layer_verbosity(void);

/* Says in one line what became of a shader, unless the layer is quiet. */
__attribute__((format(printf, 1, 2))) void gll_layer_report(const char *format, ...);

/* Says in one line why a call fails, even if the layer is quiet. */
__attribute__((format(printf, 1, 2))) void gll_layer_complain(const char *format, ...);

#endif
