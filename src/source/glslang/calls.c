/* Keeps what glslang and the core give, and reads glslang's log. */
#include "source/glslang/calls.h"

#include "glsl-lower/adapters.h"
#include "util/text.h"

#include <stdio.h>
#include <stdlib.h>

front_outcome gll_front_run(gll_job *job, const glslang_request *request)
{
    front_outcome outcome;
    outcome.status = gll_glslang_run(request, &outcome.output, &outcome.size);
    if (!outcome.output)
        gll_fail(job, GLL_ERROR_OUT_OF_MEMORY, GLL_NOWHERE, "out of memory");
    gll_arena_on_destroy(job->arena, free, outcome.output);
    return outcome;
}

bool gll_front_gather(void *context, const void *bytes, size_t size)
{
    front_output *output = context;
    if (output->size + size >= output->capacity) {
        size_t capacity = 2 * (output->size + size) + 1;
        char *larger = realloc(output->bytes, capacity);
        if (!larger)
            return false;
        output->bytes = larger;
        output->capacity = capacity;
    }
    memcpy(output->bytes + output->size, bytes, size);
    output->size += size;
    output->bytes[output->size] = '\0';
    return true;
}

const char *gll_front_take_output(gll_job *job, front_output *output, const gll_error *error)
{
    gll_arena_on_destroy(job->arena, free, output->bytes);
    if (error->status == GLL_ERROR_CALLBACK)
        gll_fail(job, GLL_ERROR_OUT_OF_MEMORY, GLL_NOWHERE, "out of memory");
    if (error->status != GLL_OK)
        gll_fail_with(job, error);
    return output->bytes ? output->bytes : "";
}

void gll_front_restore_names(char *text)
{
    size_t length = strlen(FRONT_RENAMED);
    while ((text = strstr(text, FRONT_RENAMED)) != NULL)
        memmove(text, text + length, strlen(text + length) + 1);
}

/* Reads "file:line: " if that is how the text starts, and returns the rest. */
static const char *read_position(const char *text, gll_error *error)
{
    const char *end = text + strcspn(text, "\n'");
    for (const char *colon = text; colon < end; colon++) {
        size_t digits = *colon == ':' ? strspn(colon + 1, "0123456789") : 0;
        if (digits > 0 && colon[digits + 1] == ':') {
            snprintf(error->file, sizeof error->file, "%.*s", (int)(colon - text), text);
            error->line = (uint32_t)strtoul(colon + 1, NULL, 10);
            return colon + digits + 2;
        }
    }
    return text;
}

/* glslang writes `'token' : reason detail`, where the token and the detail may be empty. */
static void write_message(gll_error *error, const char *text)
{
    static const char no_token[] = "'' :";
    text += strspn(text, " ");
    if (strncmp(text, no_token, strlen(no_token)) == 0)
        text += strlen(no_token);

    size_t length = 0;
    for (text += strspn(text, " "); *text; text++) {
        if (*text == '\n' && text[1] != ' ') /* the linker indents its details */
            break;
        bool is_needless_space = strchr(" \n", *text) && strchr(" :\n", text[1]);
        if (!is_needless_space && length + 1 < sizeof error->message)
            error->message[length++] = *text;
    }
    error->message[length] = '\0';
    gll_front_restore_names(error->message);
}

/* GLSL leaves these to the linker, but glslang's parser finds them. */
static bool is_early_link_error(const char *message)
{
    static const char *const causes[] = {
        "'location': overlapping use of location",
        "'location': the aliases sharing the location",
        "'location': fragment outputs sharing the same location",
        "'xfb_offset': overlapping offsets",
    };
    for (size_t i = 0; i < UTIL_COUNT(causes); i++) {
        if (util_starts_with(message, causes[i]))
            return true;
    }
    return false;
}

gll_error gll_front_error(front_outcome outcome)
{
    static const char label[] = "ERROR: ";
    gll_error error = {.size = sizeof error, .status = outcome.status};
    const char *log = outcome.status == GLL_OK ? "" : outcome.output;
    const char *first = strstr(log, label);
    write_message(&error, first ? read_position(first + strlen(label), &error) : log);

    if (is_early_link_error(error.message)) {
        gll_error early = error;
        snprintf(error.message, sizeof error.message, GLL_GLSL_LINK_ERROR "the stage: %.400s",
                 early.message);
    }
    if (strstr(error.message, "when generating SPIR-V"))
        error.status = GLL_ERROR_UNSUPPORTED;
    /* That is how its parser says that its stack is full. */
    if (strcmp(error.message, "memory exhausted") == 0) {
        error.status = GLL_ERROR_LIMIT;
        write_message(&error, "nesting is deeper than the limit of glslang's parser");
    }
    if (strstr(error.message, "'subroutine': not allowed"))
        write_message(&error, "subroutines are not supported: SPIR-V has none");
    return error;
}
