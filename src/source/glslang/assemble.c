/* From SPIR-V's text to its words, through SPIRV-Tools. */
#include "glsl-lower/adapters.h"
#include "util/job.h"

#include <spirv-tools/libspirv.h>

gll_status gll_glsl_assemble_spirv(const char *text, size_t size, gll_write_fn *write,
                                   void *context, gll_error *error)
{
    if (!text || !write)
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "the input or the callback is null");
    spv_context assembler = spvContextCreate(SPV_ENV_OPENGL_4_5);
    spv_binary binary = NULL;
    spv_diagnostic fault = NULL;
    gll_status status = GLL_OK;
    if (spvTextToBinary(assembler, text, size, &binary, &fault) != SPV_SUCCESS) {
        status = gll_error_set(error, GLL_ERROR_INVALID, "%s",
                               fault ? fault->error : "the text is not SPIR-V");
        if (fault && error && error->size >= sizeof *error) {
            error->line = (uint32_t)fault->position.line + 1;
            error->column = (uint32_t)fault->position.column + 1;
        }
    } else if (!write(context, binary->code, binary->wordCount * sizeof *binary->code)) {
        status = gll_error_set(error, GLL_ERROR_CALLBACK, "the output could not be written");
    }
    spvDiagnosticDestroy(fault);
    spvBinaryDestroy(binary);
    spvContextDestroy(assembler);
    return status;
}
