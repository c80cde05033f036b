/* Evaluates the expressions of #if and #line, in 64 bits that wrap around. */
#include "source/glslang/preprocess/answers.h"

typedef struct evaluator {
    const front_files *files;
    bool es;
    const scan_token *at;
    unsigned depth;
} evaluator;

/* A suffix means nothing here, so C's will do too. */
static uint64_t read_integer(const evaluator *e, const scan_token *token)
{
    scan_token digits = *token;
    while (strchr("uUlL", digits.text[digits.length - 1]))
        digits.length--;
    scan_number number = gll_scan_number(&digits);
    if (number.kind != SCAN_SIGNED)
        gll_front_reject(e->files, "an integer of up to 64 bits", token);
    return number.bits;
}

static uint64_t read_expression(evaluator *e, unsigned precedence, bool is_live);

/* An operand that `&&` or `||` skips is not live: it must be well formed, but needs no value. */
static uint64_t read_operand(evaluator *e, bool is_live)
{
    const scan_token *token = e->at++;
    if (token->kind == SCAN_NUMBER)
        return read_integer(e, token);
    if (token->kind == SCAN_WORD && is_live && e->es)
        gll_front_fail(e->files, GLL_ERROR_INVALID,
                       "'%.*s' is no macro, and GLSL ES does not take it as 0", SCAN_TEXT(token));
    if (token->kind == SCAN_WORD)
        return 0;
    if (!gll_scan_is_any(token, "( + - ~ ! ++ --"))
        gll_front_reject(e->files, "an operand", token);

    if (++e->depth > GLL_MAX_NESTING)
        gll_front_fail_nesting(e->files);
    bool is_group = scan_is(token, "(");
    uint64_t value = is_group ? read_expression(e, 0, is_live) : read_operand(e, is_live);
    e->depth--;
    if (is_group && !scan_is(e->at, ")"))
        gll_front_reject(e->files, "')'", e->at);
    e->at += is_group;
    if (scan_is(token, "!"))
        return !value;
    return scan_is(token, "-") ? -value : scan_is(token, "~") ? ~value : value;
}

static uint64_t divide(const evaluator *e, bool gives_remainder, int64_t left, int64_t right)
{
    if (right == 0)
        gll_front_fail(e->files, GLL_ERROR_INVALID, "the expression divides by zero");
    if (right == -1)
        return gives_remainder ? 0 : -(uint64_t)left;
    return (uint64_t)(gives_remainder ? left % right : left / right);
}

static uint64_t apply(const evaluator *e, const scan_token *symbol, uint64_t left, uint64_t right)
{
    bool is_doubled = symbol->length == 2 && symbol->text[1] == symbol->text[0];
    bool if_equal = symbol->length == 2 && left == right;
    switch (symbol->text[0]) {
    case '|': return is_doubled ? left || right : left | right;
    case '&': return is_doubled ? left && right : left & right;
    case '^': return left ^ right;
    case '=': return left == right;
    case '!': return left != right;
    case '<': return is_doubled ? left << (right & 63) : if_equal || (int64_t)left < (int64_t)right;
    case '>':
        return is_doubled ? (uint64_t)((int64_t)left >> (right & 63))
                          : if_equal || (int64_t)left > (int64_t)right;
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    default: return divide(e, symbol->text[0] == '%', (int64_t)left, (int64_t)right);
    }
}

/* Reads operands and the operators between them that bind more tightly than `precedence`. */
static uint64_t read_expression(evaluator *e, unsigned precedence, bool is_live)
{
    uint64_t left = read_operand(e, is_live);
    while (gll_scan_precedence(e->at) > precedence && !scan_is(e->at, "^^")) {
        const scan_token *symbol = e->at++;
        bool is_decided = scan_is(symbol, left ? "||" : "&&");
        uint64_t right = read_expression(e, gll_scan_precedence(symbol), is_live && !is_decided);
        left = is_live ? apply(e, symbol, left, right) : 0;
    }
    return left;
}

int64_t gll_front_evaluate(const front_files *files, scan_version version, const scan_token **at)
{
    evaluator e = {.files = files, .es = version.es, .at = *at};
    uint64_t value = read_expression(&e, 0, true);
    *at = e.at;
    return (int64_t)value;
}
