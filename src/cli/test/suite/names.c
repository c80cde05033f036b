/* The table is a tree for tsearch. Each key is a name, a zero and the text. */
#define _XOPEN_SOURCE 700 /* tsearch */
#include "cli/test/suite/names.h"

#include "pipeline/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *first, const void *second)
{
    return strcmp(first, second);
}

const char *names_find(const names *table, const char *name)
{
    const char *const *key = tfind(name, &table->tree, compare);
    return key ? *key + strlen(name) + 1 : NULL;
}

bool names_add(names *table, const char *name, const char *text)
{
    if (names_find(table, name))
        return false;
    must_have(tsearch(must_format("%s%c%s", name, '\0', text), &table->tree, compare));
    return true;
}

void names_free(names *table)
{
    while (table->tree) {
        char *key = *(char **)table->tree;
        tdelete(key, &table->tree, compare);
        free(key);
    }
}
