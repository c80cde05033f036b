/* A table from names to texts, which holds copies of both. It starts as zeros. */
#ifndef GLL_CLI_NAMES_H
#define GLL_CLI_NAMES_H

#include <stdbool.h>

typedef struct names {
    void *tree;
} names;

/* Returns false, and changes nothing, if the name is there already. */
bool names_add(names *table, const char *name, const char *text);

/* The name's text, or null. */
const char *names_find(const names *table, const char *name);
void names_free(names *table);

#endif
