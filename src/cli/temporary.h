/* Files that hold an output until it is whole. Any thread may make, publish and remove them. */
#ifndef GLL_CLI_TEMPORARY_H
#define GLL_CLI_TEMPORARY_H

#include <stdbool.h>

typedef struct temporary temporary;

/* From here on, a signal that ends the command removes the temporaries first. Call it while no
 * other thread runs; a second call does nothing. */
void temporary_watch_signals(void);

/* Makes an empty file in a folder, whose path is empty or ends in a slash. Returns its descriptor,
 * or -1 with errno set. */
int temporary_create(const char *folder, temporary **file);

/* Renames it to `path`. On failure it sets errno. */
bool temporary_publish(temporary *file, const char *path);

/* Removes those that have not been published, as the command's last act. */
void temporary_remove_all(void);

#endif
