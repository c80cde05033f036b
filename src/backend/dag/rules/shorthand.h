/* Terms that the rule tables share. */
#ifndef GLL_BACKEND_DAG_RULES_SHORTHAND_H
#define GLL_BACKEND_DAG_RULES_SHORTHAND_H

#include "backend/dag/rules/rule.h"

#include "backend/dag/rules/pattern.h"

#define ZERO IMM(0)
#define ONES IMM(0xffffffff)
#define SIGN IMM(0x80000000)
#define MAGNITUDE IMM(0x7fffffff)
#define FLOAT_ONE IMM(0x3f800000)
#define FLOAT_MINUS_ONE IMM(0xbf800000)

#define NEGATED(a) OP(isub, ZERO, a)
#define LOW_BITS(count) OP(iadd, OP(ishl, IMM(1), count), ONES)
#define BOTH(a, b) OP(band, a, b)
#define AT_MOST(a, b) OP(bnot, OP(ult, b, a))
#define IS_COUNT(a) OP(ult, a, IMM(32))
#define DISJOINT(a, b) OP(ieq, OP(iand, a, b), ZERO)
#define WITHIN(a, mask) OP(ieq, OP(iand, a, OP(inot, mask)), ZERO)
#define IS_LOW_MASK(a) OP(ieq, OP(iand, a, OP(iadd, a, IMM(1))), ZERO)
#define IS_POWER_OF_TWO(a) OP(ieq, OP(bit_count, a), IMM(1))
#define NOT_NEGATIVE(a) OP(ult, MAXIMUM(a), SIGN)

#endif
