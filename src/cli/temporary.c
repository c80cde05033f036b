/* Temporary files, and their removal however the command ends. */
#include "cli/temporary.h"

#include "pipeline/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

struct temporary {
    temporary *next;
    char *path;
    bool exists;
};

/* Nothing is allocated under the lock, since running out of memory takes it too. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static temporary *temporaries;
static bool are_removed;

static bool try_to_create(temporary *file, int *descriptor)
{
    pthread_mutex_lock(&lock);
    errno = EINTR;
    *descriptor = are_removed ? -1 : open(file->path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    int failure = errno;
    *file = (temporary){temporaries, file->path, *descriptor >= 0};
    temporaries = file;
    pthread_mutex_unlock(&lock);
    errno = failure;
    return *descriptor >= 0 || failure != EEXIST;
}

/* The name is short whatever the output's, which may be as long as the file system allows. */
int temporary_create(const char *folder, temporary **file)
{
    static atomic_uint serial;
    int descriptor;
    do {
        *file = must_allocate(1, sizeof **file);
        (*file)->path = must_format("%s.glsl-lower-%ld-%u", folder, (long)getpid(), serial++);
    } while (!try_to_create(*file, &descriptor));
    return descriptor;
}

bool temporary_publish(temporary *file, const char *path)
{
    pthread_mutex_lock(&lock);
    bool is_published = rename(file->path, path) == 0;
    int failure = errno;
    file->exists &= !is_published;
    pthread_mutex_unlock(&lock);
    errno = failure;
    return is_published;
}

void temporary_remove_all(void)
{
    pthread_mutex_lock(&lock);
    for (temporary *file = temporaries; file && !are_removed; file = file->next) {
        if (file->exists)
            unlink(file->path);
    }
    are_removed = true;
    pthread_mutex_unlock(&lock);
}

/* A fork while the watcher is starting can leave one of a sanitizer's locks held in the child. */
static sem_t watcher_started;

static void *await_signal(void *signals)
{
    int number;
    sem_post(&watcher_started);
    if (sigwait(signals, &number) == 0) {
        temporary_remove_all();
        pthread_sigmask(SIG_UNBLOCK, signals, NULL);
        raise(number);
    }
    return NULL;
}

void temporary_watch_signals(void)
{
    static const int ENDING[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    static sigset_t watched;
    static bool is_watching;
    if (is_watching)
        return;
    is_watching = true;

    /* These two become errors of the write that caused them. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    sigemptyset(&watched);
    for (size_t i = 0; i < sizeof ENDING / sizeof *ENDING; i++) {
        struct sigaction action;
        if (sigaction(ENDING[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaddset(&watched, ENDING[i]);
    }
    sigset_t before;
    pthread_t watcher;
    pthread_sigmask(SIG_BLOCK, &watched, &before);
    sem_init(&watcher_started, 0, 0);
    if (pthread_create(&watcher, NULL, await_signal, &watched) != 0) {
        pthread_sigmask(SIG_SETMASK, &before, NULL);
        return;
    }
    pthread_detach(watcher);
    sem_wait(&watcher_started);
}
