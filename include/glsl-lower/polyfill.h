/* Newer GLSL built-ins, written out as GLSL functions for drivers that lack them.
 *
 * The functions have no loops, state their precision, and stay exact on a driver that flushes
 * subnormals or reassociates floats. They compile as GLSL 3.30 and ES 3.00 or later, and from 1.30
 * on with GL_ARB_shader_bit_encoding. Each call here writes only on success, and in
 * one piece.
 */
#ifndef GLSL_LOWER_POLYFILL_H
#define GLSL_LOWER_POLYFILL_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The extensions whose built-ins have polyfills. */
enum {
    GLL_MESA_SHADER_INTEGER_FUNCTIONS = 1 << 0,
    GLL_ARB_SHADING_LANGUAGE_PACKING = 1 << 1,
    GLL_INTEL_SHADER_INTEGER_FUNCTIONS2 = 1 << 2,
};

/* The name that GL has for one of those, or null for any other value. */
GLL_API const char *gll_polyfill_extension_name(uint32_t extension);

/* Writes every overload of the named built-ins for "webgl2", "gl330" or "gl410"; with no names,
 * of all that the target lacks. Each function is named `prefix` and the built-in's name; a null
 * prefix means "gll_". With an empty one, the built-ins that the target has are left out.
 * Overloads for types that the target has only by an extension stand under `#ifdef <prefix>DOUBLE`
 * and `#ifdef <prefix>INT64`. */
GLL_API gll_status gll_polyfill_print(const char *const *names, size_t count, const char *target,
                                      const char *prefix, gll_write_fn *write, void *context,
                                      gll_error *error);

/* Rewrites a shader's source for a driver that lacks `extensions`, so that it behaves as if the
 * driver had them: their #extension lines go, their macros hold, and calls of their built-ins
 * reach polyfills or, with constant arguments, become values. Line numbers are kept. A source that
 * names none of these extensions is written byte for byte. The result does not compile if the
 * source relies on MESA's conversion from int to uint; the original may, if it tests the macro.
 *
 * Two sources that are linked into one stage need different prefixes. A null prefix gives one that
 * is made from the source's bytes. */
GLL_API gll_status gll_polyfill_rewrite(const char *source, size_t size, uint32_t extensions,
                                        const char *prefix, gll_write_fn *write, void *context,
                                        gll_error *error);

/* Only replaces calls with constant arguments by their values, for a compiler that has the
 * built-ins but does not take them in constant expressions. It also covers fma, the float bit
 * casts and [un]packDouble2x32. Line numbers are kept. */
GLL_API gll_status gll_polyfill_fold(const char *source, size_t size, gll_write_fn *write,
                                     void *context, gll_error *error);

#ifdef __cplusplus
}
#endif

#endif
