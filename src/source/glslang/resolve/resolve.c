/* Reads a source from the top, and then makes the edits that the reading has asked for. */
#include "source/glslang/resolve/resolver.h"

const char *gll_front_resolve(front_files *files, const char *text, resolve_rules rules,
                              util_map *globals)
{
    util_arena *arena = files->job->arena;
    const scan_token *tokens = gll_scan(arena, text, strlen(text));
    resolver r = {.files = files,
                  .arena = arena,
                  .rules = rules,
                  .globals = globals,
                  .edits = gll_front_start_edits(arena, tokens),
                  .at = tokens->in_directive ? front_after(tokens) : tokens,
                  .last = tokens,
                  .types.arena = arena,
                  .folder.types = &r.types};
    r.work_group_size = gll_constant_new(&r.folder, resolve_vector(&r.types, BASE_UINT, 3));
    for (unsigned i = 0; i < 3; i++)
        r.work_group_size->numbers[i].integer = 1;
    while (r.at->kind != SCAN_END)
        gll_resolve_statement(&r);
    text = gll_front_apply_edits(&r.edits, text);
    return r.needs_high_one
               ? UTIL_JOIN(arena, "const highp float " RESOLVE_HIGH_ONE " = 1.0;\n", text)
               : text;
}
