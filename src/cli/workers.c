/* Work on several threads. */
#include "cli/workers.h"

#include "cli/message.h"
#include "pipeline/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { STACK_SIZE = 16 << 20 }; /* glslang needs more than the library does */

typedef struct pool {
    cli_work_fn *work;
    void *context;
    size_t count;
    const char *label; /* null if no progress is shown */
    atomic_size_t next;
    atomic_size_t finished;
} pool;

static void *take_work(void *context)
{
    pool *p = context;
    for (size_t index; (index = p->next++) < p->count;) {
        p->work(p->context, index);
        if (p->label)
            cli_show_progress(++p->finished, p->count, p->label);
    }
    return NULL;
}

void cli_for_each(uint32_t threads, size_t count, const char *label, cli_work_fn *work,
                  void *context)
{
    pool p = {work, context, count, label && count > 1 && isatty(STDERR_FILENO) ? label : NULL,
              0,    0};
    size_t wanted = threads < count ? threads : count, started = 0;
    pthread_t *others = must_allocate(wanted, sizeof *others);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    while (started + 1 < wanted &&
           pthread_create(&others[started], &attributes, take_work, &p) == 0)
        started++;

    take_work(&p);
    while (started > 0)
        pthread_join(others[--started], NULL);
    pthread_attr_destroy(&attributes);
    free(others);
    if (p.label)
        cli_clear_progress();
}
