/* What all steps of writing GLSL use: refusals and placeholders. */
#include "source/glslang/cross/writer.h"

#include <stdarg.h>
#include <stdio.h>

static void locate(const glsl_writer *writer, const char *word, gll_error *error)
{
    for (size_t i = 0; word && i < writer->input.source_count; i++) {
        const gll_glsl_source *source = &writer->input.sources[i];
        const char *text = source->size ? source->text : "";
        scan_for_each (token, gll_scan(writer->job->arena, text, source->size)) {
            if (scan_is(token, word)) {
                error->line = token->line;
                snprintf(error->file, sizeof error->file, "%s", source->file ? source->file : "");
                return;
            }
        }
    }
}

void gll_writer_refuse(const glsl_writer *writer, const char *word, const char *format, ...)
{
    gll_error error = {.size = sizeof error, .status = GLL_ERROR_UNSUPPORTED};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    locate(writer, word, &error);
    gll_fail_with(writer->job, &error);
}

const char *gll_writer_placeholder(glsl_writer *writer, const char *text, writer_name_kind kind)
{
    util_push(writer->job->arena, &writer->names, (writer_name){text, kind});
    return gll_arena_format(writer->job->arena, WRITER_PLACEHOLDER "%u%c", writer->names.count - 1,
                            WRITER_PLACEHOLDER_END);
}
