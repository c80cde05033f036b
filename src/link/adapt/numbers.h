/* Handing out locations and bindings. */
#ifndef GLL_LINK_ADAPT_NUMBERS_H
#define GLL_LINK_ADAPT_NUMBERS_H

#include "link/program.h"

/* An item's need for `count` numbers in a row. */
typedef struct link_claim {
    link_item *item;
    uint32_t space; /* claims in different ones never meet */
    int32_t first;  /* the number that it wants, or IR_ABSENT */
    uint32_t count;
    uint32_t owner[3]; /* claims with equal ones may overlap */
    uint32_t order;    /* for gll_link_number's own use */
} link_claim;

typedef UTIL_ARRAY(link_claim) link_claims;

/* Sets that layout in each item: to the number that it wants if it can, and else to free ones, in
 * the order of the claims. */
void gll_link_number(link_claims *claims, ir_layout layout);

#endif
