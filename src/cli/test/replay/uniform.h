/* The commands `uniform` and `subuniform`. */
#ifndef GLL_CLI_REPLAY_UNIFORM_H
#define GLL_CLI_REPLAY_UNIFORM_H

#include "cli/test/replay/variants.h"

/* What earlier commands have said of where a uniform is, by script_address. */
typedef struct uniform_address {
    uint32_t parts[SCRIPT_ADDRESS_COUNT];
    bool has_offset;
} uniform_address;

void uniform_set_address(uniform_address *address, const script_command *command);

/* Sets it in each stage that has it. */
bool uniform_set(variants *v, const uniform_address *address, const script_command *command,
                 gll_error *error);

/* `subuniform STAGE UNIFORM FUNCTION` */
bool uniform_choose_subroutine(variants *v, const script_command *command, gll_error *error);

#endif
