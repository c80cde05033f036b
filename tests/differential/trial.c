/* Running trials in child processes, and shrinking them. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS */
#include "trial.h"

#include "numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CPU_SECONDS_PER_SHADER = 30, PASS_LIST_SIZE = 1024 };

trial *trial_create(void)
{
    void *memory =
        mmap(NULL, sizeof(trial), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* From a few passes up to nearly all. */
static void choose_passes(trial *t)
{
    random_source source = {~t->plan.seed};
    uint32_t percent = 10 + random_below(&source, 90);
    gll_pass_info pass = {.size = sizeof pass};
    for (size_t i = 0; gll_get_pass(i, &pass); i++) {
        bool keeps_bits = pass.accuracy == GLL_EXACT || pass.accuracy == GLL_TIDYING;
        t->has_pass[i] = keeps_bits && random_below(&source, 100) < percent;
    }
    t->tested.options.flags &= ~(uint32_t)GLL_PORTABLE;
    t->tested.options.flags |= random_below(&source, 3) == 0 ? GLL_PORTABLE : 0;
}

static gll_options options_of(const trial *t, char list[PASS_LIST_SIZE])
{
    gll_options options = t->tested.options;
    gll_pass_info pass = {.size = sizeof pass};
    int length = 0;
    for (size_t i = 0; gll_get_pass(i, &pass); i++) {
        if (t->has_pass[i]) {
            length += snprintf(list + length, PASS_LIST_SIZE - (size_t)length, "%s%s",
                               length ? "," : "", pass.name);
            options.passes = list;
        }
    }
    return options;
}

typedef struct text_request {
    trial *trial;
    char *text;
} text_request;

static void write_text(gll_job *job, void *context)
{
    text_request *request = context;
    char list[PASS_LIST_SIZE];
    gll_options options = options_of(request->trial, list);
    util_text out = {.arena = job->arena};
    gll_text_format(&out, "; --target=%s%s%s%s", options.target, options.passes ? " --passes=" : "",
                    options.passes ? options.passes : "",
                    options.flags & GLL_PORTABLE ? " --portable" : "");
    if (options.flags & GLL_RELAXED)
        util_put(&out, " --relaxed");
    if (request->trial->tested.route)
        gll_text_format(&out, " --via=%s", request->trial->tested.route);
    if (options.register_limit)
        gll_text_format(&out, " --registers=%u", options.register_limit);
    if (options.interleave)
        gll_text_format(&out, " --interleave=%u", options.interleave);
    util_put_char(&out, '\n');
    generate_shader(job, &request->trial->plan, &out);
    request->text = strdup(gll_text_string(&out));
}

char *trial_text(trial *t)
{
    text_request request = {t, NULL};
    gll_error error = {.size = sizeof error};
    if (gll_job_run_once(0, write_text, &request, &error) != GLL_OK || !request.text) {
        fprintf(stderr, "cannot generate seed %llu: %s\n", (unsigned long long)t->plan.seed,
                error.message);
        exit(2);
    }
    return request.text;
}

static bool run_here(trial *t)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {CPU_SECONDS_PER_SHADER, 0}}, NULL);
    char list[PASS_LIST_SIZE];
    candidate tested = t->tested;
    tested.options = options_of(t, list);
    char *text = trial_text(t);
    t->result = compare_with_interpreter(text, &tested);
    free(text);
    return t->result.kind == VERDICT_AGREES;
}

/* Returns true in the child. The parent waits, and notes a crash. */
static bool in_child(trial *t)
{
    fflush(NULL);
    pid_t child = fork();
    int status = 0;
    if (child == 0)
        return true;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        perror("differential");
        exit(2);
    }
    if (status != 0) {
        t->result.kind = VERDICT_CRASHED;
        snprintf(t->result.detail, sizeof t->result.detail, "%s",
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "an exit with an error");
    }
    return false;
}

bool trial_run_seeds(trial *t, uint64_t end)
{
    for (size_t i = 0; i < MOST_CHOICES; i++)
        t->plan.choices[i].edit = 0;
    t->result.kind = VERDICT_AGREES;
    if (!in_child(t))
        return t->result.kind == VERDICT_AGREES;
    for (; t->plan.seed < end; t->plan.seed++) {
        if (t->has_random_passes)
            choose_passes(t);
        if (!run_here(t))
            break;
    }
    exit(0);
}

/* An error must keep its first words, so that shrinking does not wander to another fault. */
static bool still_fails(trial *t)
{
    verdict before = t->result;
    if (in_child(t)) {
        run_here(t);
        _exit(0);
    }
    bool is_same = t->result.kind == before.kind &&
                   (before.kind == VERDICT_DIFFERS || !strncmp(t->result.detail, before.detail, 4));
    if (!is_same)
        t->result = before;
    return is_same;
}

static bool drop_passes(trial *t)
{
    bool has_dropped = false;
    for (size_t i = 0; i < MOST_PASSES; i++) {
        if (!t->has_pass[i])
            continue;
        t->has_pass[i] = false;
        t->has_pass[i] = !still_fails(t);
        has_dropped |= !t->has_pass[i];
    }
    return has_dropped;
}

static size_t text_length(trial *t)
{
    char *text = trial_text(t);
    size_t length = strlen(text);
    free(text);
    return length;
}

/* Outer choices come first. An edit that leaves the text no shorter is not worth a run. */
static bool edit_choices(trial *t)
{
    size_t at_first = text_length(t), shortest = at_first;
    for (uint32_t i = 0; i < t->plan.choice_count; i++) {
        choice *c = &t->plan.choices[i];
        uint8_t kept = c->edit;
        for (uint8_t edit = 1; edit <= c->edits && edit != kept; edit++) {
            c->edit = edit;
            size_t length = text_length(t);
            if (length < shortest && still_fails(t)) {
                shortest = length;
                kept = edit;
                break;
            }
        }
        c->edit = kept;
        if (kept == EDIT_REMOVES)
            i = c->end - 1;
    }
    return shortest < at_first;
}

void trial_shrink(trial *t)
{
    for (bool progress = true; progress;) {
        progress = drop_passes(t);
        progress |= edit_choices(t);
    }
}
