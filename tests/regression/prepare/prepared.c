/* Prints the tree that the GLSL writer would be given, but for what linking does, once it is valid.
 *
 * usage: prepared TARGET FILE.ir, where TARGET may also be a desktop version without 64-bit types
 */
#include "../../support/file.h"
#include "glsl/types/retype/interface.h"
#include "ir/text.h"
#include "source/polyfill/gl_targets.h"
#include "source/prepare/prepare.h"

typedef struct request {
    const char *target;
    test_file file;
} request;

static glsl_language language_of(const char *name)
{
    const polyfill_target *target = gll_find_gl_target(name);
    if (!target)
        return (glsl_language){.name = name, .version = (unsigned)strtoul(name, NULL, 10)};
    return (glsl_language){
        .name = name, .version = target->version, .es = target->es, .is_target = true};
}

static void print_prepared(gll_job *job, void *context)
{
    const request *asked = context;
    ir_text_index index = gll_ir_index_text(job, asked->file.bytes, asked->file.size);
    ir_shader *shader = gll_ir_parse(job, index.text, &index.units.items[0]);
    glsl_language language = language_of(asked->target);
    lower_plan plan = {0};
    gll_plan_add_names(job, &plan, "int64,fp64");
    gll_plan_run(shader, &plan);
    gll_reshape_interface(shader, true);
    gll_ir_validate(job, shader);
    gll_glsl_prepare(shader, &language);
    gll_ir_validate(job, shader);

    util_text out = {.arena = job->scratch};
    gll_ir_print(shader, &out);
    fwrite(out.bytes, 1, out.size, stdout);
}

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    request asked = {arguments[1], test_read_file(arguments[2])};
    gll_error error = {.size = sizeof error};
    gll_status status = gll_job_run_once(0, print_prepared, &asked, &error);
    free(asked.file.bytes);
    if (status != GLL_OK)
        fprintf(stderr, "%s\n", error.message);
    return status != GLL_OK;
}
