/* The words that a command's operand may be. */
#ifndef GLL_CLI_SCRIPT_KEYWORDS_H
#define GLL_CLI_SCRIPT_KEYWORDS_H

#include "cli/test/script/reader.h"

/* Takes a word of the set that has this capital letter, and gives its number. Sets no error. */
bool script_take_keyword(script_reader *r, char set, double *number);

#endif
