/* glslang gives lines only to code. This finds those of the global variables, so that an error
 * about the interface has one too.
 *
 *     %colour = OpVariable %out Output
 * becomes
 *     OpLine %file 12 0     %colour = OpVariable %out Output     OpNoLine
 */
#include "source/glslang/mend/mend.h"

/* A built-in has no declaration, so its first use stands for one. */
static bool names_global(const scan_token *word, unsigned depth)
{
    return scan_starts_with(word, "gl_") || (depth == 0 && gll_scan_is_any(word + 1, "; , [ = {"));
}

void gll_mend_find_lines(front_files *files, const scan_token *tokens, util_map *lines)
{
    util_arena *arena = files->job->arena;
    const scan_token *directive = tokens;
    unsigned depth = 0;
    scan_for_each (token, tokens) {
        if (scan_is_directive(token, "line")) {
            directive = token;
            gll_front_go_to(files, directive);
        } else if (token->kind == SCAN_SYMBOL && !token->in_directive) {
            depth += gll_scan_is_any(token, "{ ( [");
            depth -= gll_scan_is_any(token, "} ) ]");
        } else if (token->kind == SCAN_WORD && !token->in_directive && names_global(token, depth) &&
                   !scan_find(lines, token)) {
            front_position position = files->position;
            position.line += token->line - directive->line;
            *scan_entry(arena, lines, token) = util_duplicate(arena, &position, sizeof position);
        }
    }
}

/* A block is found by its own name, since it may have no other. */
static const front_position *position_of(spirv_module *module, const uint32_t *variable,
                                         const util_map *lines)
{
    uint32_t type = gll_spirv_innermost_type(module, variable)[1];
    bool is_block = spirv_find_decoration(module, type, SpvDecorationBlock) ||
                    spirv_find_decoration(module, type, SpvDecorationBufferBlock);
    const char *name = spirv_name_of(module, is_block ? type : variable[2]);
    return gll_map_find(lines, name, strlen(name));
}

void gll_mend_lines(spirv_module *module, const front_files *files, const util_map *lines)
{
    spirv_stream out = emit_header(module);
    uint32_t first_path = module->bound;
    bool has_paths = false;
    spirv_for_each (at, module) {
        for (uint32_t i = 0; !has_paths && spirv_op(at) == SpvOpName && i < files->paths.count;
             i++) {
            uint32_t id = emit_raise_bound(&out);
            EMIT(&out, SpvOpString, id);
            gll_emit_string(&out, files->paths.items[i]);
        }
        has_paths |= spirv_op(at) == SpvOpName;

        bool is_global = spirv_op(at) == SpvOpVariable && at < module->functions;
        const front_position *position = is_global ? position_of(module, at, lines) : NULL;
        if (position)
            EMIT(&out, SpvOpLine, first_path + position->path, position->line, 0);
        gll_emit_copy(&out, at);
        if (position)
            gll_emit(&out, SpvOpNoLine, 0, at);
    }
    *module = emit_read_back(&out);
}
