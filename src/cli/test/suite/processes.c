/* Each worker is a fork with a socket, on which it gets an index and answers with a size and that
 * many bytes. It lives on until the socket closes, since its first shader costs as much as the next
 * fifty. One that dies is replaced. */
#define _XOPEN_SOURCE 700 /* setitimer */
#include "cli/test/suite/processes.h"

#include "cli/message.h"
#include "cli/stats.h"
#include "pipeline/memory.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <malloc.h>
#include <sys/prctl.h>
#endif

enum { WITHOUT_MEMORY = 12 }; /* a worker's exit status */

typedef struct worker {
    pid_t process;
    size_t index; /* in hand */
    double start_us;
} worker;

typedef struct pool {
    const process_job *job;
    size_t size;
    worker *workers;
    struct pollfd *sockets; /* negative where there is no worker */
    size_t started;         /* pieces of work */
    size_t finished;
    int status;
} pool;

/* Sends or receives all of the bytes, unless the other end has gone. */
static bool transfer(int socket, void *bytes, size_t size, bool sends)
{
    for (char *at = bytes; size > 0;) {
        ssize_t moved = sends ? send(socket, at, size, MSG_NOSIGNAL) : recv(socket, at, size, 0);
        if (moved < 0 && errno == EINTR)
            continue;
        if (moved <= 0)
            return false;
        at += moved;
        size -= (size_t)moved;
    }
    return true;
}

/* ---- In a worker ---- */

static void end_without_memory(void)
{
    _exit(WITHOUT_MEMORY); /* ahead of main's handler, which would remove the parent's files */
}

static void become_worker(const pool *p, pid_t parent)
{
    for (size_t i = 0; i < p->size; i++) {
        if (p->sockets[i].fd >= 0)
            close(p->sockets[i].fd);
    }
    at_quick_exit(end_without_memory);
    signal(SIGPROF, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
#ifdef PR_SET_PDEATHSIG
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* else a worker outlives the command by one piece */
#endif
    if (getppid() != parent) /* it has died since the fork */
        _exit(EXIT_FAILURE);
#ifdef M_TRIM_THRESHOLD
    /* Else each piece gives its pages back, and the next one faults them in again. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

/* SIGPROF ends the process. Zero stops the timer. */
static void limit_processor_time(uint32_t seconds)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

static _Noreturn void serve(const process_job *job, int socket)
{
    cli_bytes reply = {0};
    for (size_t index; transfer(socket, &index, sizeof index, false); reply.size = 0) {
        limit_processor_time(job->seconds_each);
        job->work(job->context, index, &reply);
        limit_processor_time(0);
        if (!transfer(socket, &reply.size, sizeof reply.size, true) ||
            !transfer(socket, reply.data, reply.size, true))
            break;
    }
    free(reply.data);
    exit(EXIT_SUCCESS);
}

/* ---- In the parent ---- */

/* Sets errno on failure. */
static bool start_worker(pool *p, size_t i)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    fflush(NULL); /* or both would write what is waiting */
    p->sockets[i].fd = ends[0];
    pid_t parent = getpid();
    p->workers[i].process = fork();
    if (p->workers[i].process == 0) {
        become_worker(p, parent);
        serve(p->job, ends[1]);
    }
    int failure = errno;
    close(ends[1]);
    if (p->workers[i].process < 0) {
        close(ends[0]);
        p->sockets[i].fd = -1;
    }
    errno = failure;
    return p->workers[i].process > 0;
}

/* Returns the status that waitpid gives. */
static int end_worker(pool *p, size_t i)
{
    close(p->sockets[i].fd);
    p->sockets[i].fd = -1;
    int status = 0;
    while (waitpid(p->workers[i].process, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static void describe_end(const pool *p, int status, char *text, size_t size)
{
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
        snprintf(text, size, "ran past the limit of %u s of processor time", p->job->seconds_each);
    else if (WIFSIGNALED(status))
        snprintf(text, size, "crashed: %s", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == WITHOUT_MEMORY)
        snprintf(text, size, "ran out of memory");
    else
        snprintf(text, size, "ended its process with status %d", WEXITSTATUS(status));
}

/* Gives a place in the pool its next piece, if one is left. A send that fails shows in poll. */
static void hand_out(pool *p, size_t i)
{
    bool has_worker = p->sockets[i].fd >= 0;
    if (p->started < p->job->count && (has_worker || start_worker(p, i))) {
        p->workers[i].index = p->started++;
        p->workers[i].start_us = cli_now_us();
        transfer(p->sockets[i].fd, &p->workers[i].index, sizeof p->workers[i].index, true);
    } else if (has_worker && end_worker(p, i) != 0) {
        p->status = cli_error(CLI_BAD_INPUT, "a worker process failed after its last test");
    }
}

static void collect(pool *p, size_t i)
{
    process_result result = {.index = p->workers[i].index};
    cli_bytes *reply = &result.reply;
    if (transfer(p->sockets[i].fd, &reply->size, sizeof reply->size, false))
        reply->data = must_allocate(reply->size + 1, 1);
    if (!reply->data || !transfer(p->sockets[i].fd, reply->data, reply->size, false))
        describe_end(p, end_worker(p, i), result.accident, sizeof result.accident);
    result.seconds = (cli_now_us() - p->workers[i].start_us) / 1e6;
    p->finished++;
    p->job->finish(p->job->context, &result);
    free(reply->data);
}

int processes_run(const process_job *job)
{
    pool p = {job, .size = job->processes < job->count ? job->processes : job->count};
    p.workers = must_allocate(p.size, sizeof *p.workers);
    p.sockets = must_allocate(p.size, sizeof *p.sockets);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, no status could be had */
    for (size_t i = 0; i < p.size; i++)
        p.sockets[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    for (size_t i = 0; i < p.size; i++) {
        hand_out(&p, i);
        if (p.sockets[i].fd < 0)
            p.size = i; /* the system allows no more */
    }

    while (p.finished < p.started) {
        int ready = poll(p.sockets, p.size, -1);
        if (ready < 0 && errno != EINTR)
            break;
        for (size_t i = 0; ready > 0 && i < p.size; i++) {
            if (p.sockets[i].revents) {
                collect(&p, i);
                hand_out(&p, i);
            }
        }
    }
    if (p.finished < job->count)
        p.status = cli_error(CLI_BAD_INPUT, "cannot run a worker process: %s", strerror(errno));
    free(p.workers);
    free(p.sockets);
    return p.status;
}
