/* Memory for the pipeline and the command, which cannot go on without it. When there is none,
 * these end the program through quick_exit, whose handlers tidy up and say why. */
#ifndef GLL_PIPELINE_MEMORY_H
#define GLL_PIPELINE_MEMORY_H

#include <stddef.h>

void *must_have(void *memory);
void *must_allocate(size_t count, size_t size); /* zeroed */
void *must_reallocate(void *memory, size_t count, size_t size);

/* Makes room for one item after `count`, in an array that only this function has sized. */
void *must_grow(void *items, size_t count, size_t size);

__attribute__((format(printf, 1, 2))) char *must_format(const char *format, ...);

#endif
