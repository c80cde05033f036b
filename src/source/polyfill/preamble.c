/* Writes the definitions for a rewritten source. Only the driver's preprocessor knows which of the
 * source's conditions hold, so whatever depends on them is left to it:
 *
 *     #if A                                  #if A
 *     #extension GL_E : enable               #define p_ENABLED_E
 *     #endif                                 #endif
 *                                            #ifdef p_ENABLED_E
 *                                            int p_f(int x) { ... }
 *                                            #else
 *                                            #define p_f f
 *                                            #endif
 *     ... f(1) ...                           ... p_f(1) ...
 *
 * Where the source has its own `f`, calls stay as they are, and each overload that it does not take
 * gets an alias: `int f(int x) { return p_f(x); }`. If it takes one under #if, the alias is only a
 * prototype, and is defined at the end of the source if that declaration was skipped.
 */
#include "source/polyfill/preamble.h"

const char *gll_polyfill_switch(const polyfill_preamble *preamble, uint32_t extension)
{
    return gll_arena_format(preamble->arena, "%sENABLED_%s", preamble->prefix,
                            gll_polyfill_extension_name(extension) + strlen("GL_"));
}

const char *gll_polyfill_vacancy(const polyfill_preamble *preamble, const polyfill_builtin *builtin,
                                 uint64_t overload_bit)
{
    return gll_arena_format(preamble->arena, "%sLACKS_%s_%d", preamble->prefix, builtin->name,
                            util_lowest_bit(overload_bit));
}

const char *gll_polyfill_bit_cast_line(scan_version version)
{
    bool needs_line = !version.es && version.number >= 130 && version.number < 330;
    return needs_line ? "#extension GL_ARB_shader_bit_encoding : enable\n" : "";
}

static void put_type_extensions(util_text *out, const polyfill_preamble *preamble)
{
    for (size_t i = 0; i < UTIL_COUNT(gll_polyfill_type_extensions); i++) {
        const polyfill_type_extension *extension = &gll_polyfill_type_extensions[i];
        if (preamble->usage->extension_types & extension->types)
            gll_text_format(out, "#ifdef %s\n#extension %s : enable\n#define %s%s\n#endif\n",
                            extension->name, extension->name, preamble->prefix,
                            polyfill_guard((ir_base)util_lowest_bit(extension->types)));
    }
}

static void put_aliases(util_text *out, const polyfill_preamble *preamble,
                        const polyfill_builtin *builtin, const polyfill_style *style)
{
    const polyfill_use *use = &preamble->usage->uses[builtin - gll_polyfill_builtins];
    gll_text_format(out, "#ifndef %s\n", builtin->name);
    for (polyfill_overload overload = {.builtin = builtin};
         gll_polyfill_next_overload(&overload);) {
        uint64_t bit = polyfill_overload_bit(overload);
        bool is_guarded = ir_base_in(overload.base, style->guarded_types);
        if (!ir_base_in(overload.base, style->types) || use->own_overloads & bit)
            continue;
        if (is_guarded)
            gll_text_format(out, "#ifdef %s%s\n", style->prefix, polyfill_guard(overload.base));
        if (use->conditional_overloads & bit) {
            gll_text_format(out, "#define %s\n", gll_polyfill_vacancy(preamble, builtin, bit));
            gll_polyfill_declare_alias(out, overload);
        } else {
            gll_polyfill_define_alias(out, overload, style->prefix);
        }
        util_put(out, is_guarded ? "#endif\n" : "");
    }
    util_put(out, "#endif\n");
}

static void put_builtin(util_text *out, const polyfill_preamble *preamble,
                        const polyfill_builtin *builtin)
{
    const polyfill_usage *usage = preamble->usage;
    polyfill_style style = {
        .prefix = preamble->prefix,
        .types = IR_TYPES_INT32 | IR_TYPES_FLOAT32 | usage->extension_types,
        .guarded_types = usage->extension_types,
        .cache = preamble->cache,
    };
    bool is_switched = !(builtin->extension & usage->surely_enabled);
    bool keeps_name = polyfill_keeps_name(&usage->uses[builtin - gll_polyfill_builtins]);
    if (is_switched)
        gll_text_format(out, "#ifdef %s\n", gll_polyfill_switch(preamble, builtin->extension));
    gll_polyfill_define(out, builtin, &style);
    if (keeps_name)
        put_aliases(out, preamble, builtin, &style);
    else if (is_switched)
        gll_text_format(out, "#else\n#define %s%s %s\n", style.prefix, builtin->name,
                        builtin->name);
    util_put(out, is_switched ? "#endif\n" : "");
}

const char *gll_polyfill_preamble(const polyfill_preamble *preamble)
{
    util_text out = {.arena = preamble->arena};
    gll_text_format(&out, "#ifndef %sDEFINED\n#define %sDEFINED\n%s", preamble->prefix,
                    preamble->prefix, gll_polyfill_bit_cast_line(preamble->usage->version));
    put_type_extensions(&out, preamble);
    for (size_t i = 0; i < POLYFILL_BUILTIN_COUNT; i++) {
        if (preamble->is_called[i])
            put_builtin(&out, preamble, &gll_polyfill_builtins[i]);
    }
    util_put(&out, "#endif\n");
    return gll_text_string(&out);
}

void gll_polyfill_put_postamble(util_text *out, const polyfill_preamble *preamble)
{
    for (size_t i = 0; i < POLYFILL_BUILTIN_COUNT; i++) {
        uint64_t conditional = preamble->usage->uses[i].conditional_overloads;
        for (polyfill_overload overload = {.builtin = &gll_polyfill_builtins[i]};
             conditional && preamble->is_called[i] && gll_polyfill_next_overload(&overload);) {
            uint64_t bit = polyfill_overload_bit(overload);
            if (!(conditional & bit))
                continue;
            gll_text_format(out, "\n\n#ifdef %s\n",
                            gll_polyfill_vacancy(preamble, overload.builtin, bit));
            gll_polyfill_define_alias(out, overload, preamble->prefix);
            util_put(out, "#endif\n");
        }
    }
}
