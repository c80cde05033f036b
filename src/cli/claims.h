/* Keeps outputs apart from inputs and from each other. Any thread may call these. */
#ifndef GLL_CLI_CLAIMS_H
#define GLL_CLI_CLAIMS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* Many may read one file, or many append to it. Any other two uses clash. */
typedef enum claim_use { CLAIM_READ, CLAIM_APPEND, CLAIM_REPLACE } claim_use;

typedef struct claim {
    dev_t device; /* with `inode`: the file, or the folder of one that does not exist yet */
    ino_t inode;
    const char *new_name; /* in that folder; empty for a file that exists */
    claim_use use;
    const char *path;   /* for messages */
    const char *source; /* what an output is made from; must last until the command ends */
} claim;

/* Reports a clash with an earlier claim, and then returns false. */
bool claim_file(const claim *c);

/* Claims a file for reading, if it is a regular one. A null path is standard input. */
void claim_input(const char *path);

/* The sorted paths of the files claimed for reading. Call it while no other thread runs. */
const char *const *claimed_inputs(size_t *count);

/* Once this is true, nothing more may be written. */
bool claims_clash(void);

#endif
