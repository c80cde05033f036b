/* Functions: calls.c has their signatures and calls, and flow.c their bodies. */
#ifndef GLL_SPIRV_IMPORT_FUNCTIONS_H
#define GLL_SPIRV_IMPORT_FUNCTIONS_H

#include "spirv/import/importer.h"

/* Starts the call graph with the entry point's function. */
import_function *gll_import_main(importer *in, uint32_t id);
void gll_import_call(importer *in, const uint32_t *instruction);

/* A function that has been called and still has no body, or null. */
import_function *gll_import_next_function(importer *in);
void gll_import_body(importer *in, import_function *function);

/* Checks the calls, and puts the functions in the shader. */
void gll_import_link_functions(importer *in);

#endif
