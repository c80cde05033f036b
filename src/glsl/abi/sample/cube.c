/* Cubes: the face that a direction meets (table 8.19 of OpenGL 4.6), and that face's neighbours. */
#include "glsl/abi/calls.h"
#include "glsl/abi/sample/lookup.h"

/* ---- Faces ---- */

typedef struct major_axis {
    ir_value *is_z;
    ir_value *is_y; /* unless it is z */
    ir_value *sign; /* 1.0 or -1.0 */
} major_axis;

static ir_value *by_axis(ir_builder *b, const major_axis *major, ir_value *x, ir_value *y,
                         ir_value *z)
{
    return ir_select(b, major->is_z, z, ir_select(b, major->is_y, y, x));
}

static ir_value *major_of(ir_builder *b, const major_axis *major, ir_value *v)
{
    return by_axis(b, major, ir_component(b, v, 0), ir_component(b, v, 1), ir_component(b, v, 2));
}

/* The table's sc and tc. They are linear in `v`, so this serves gradients too. */
static ir_value *across_face(ir_builder *b, const major_axis *major, ir_value *v)
{
    ir_value *x = ir_component(b, v, 0), *down = ir_neg(b, ir_component(b, v, 1));
    ir_value *signed_z = ir_mul(b, ir_component(b, v, 2), major->sign);
    ir_value *across[] = {by_axis(b, major, ir_neg(b, signed_z), x, ir_mul(b, x, major->sign)),
                          by_axis(b, major, down, signed_z, down)};
    return ir_vector(b, 2, across);
}

void gll_sample_choose_face(const sample_lookup *l, sample_point *point)
{
    ir_builder *b = l->b;
    ir_value *direction = point->coordinate, *size = ir_abs(b, direction);
    ir_value *x = ir_component(b, size, 0), *y = ir_component(b, size, 1);
    major_axis major = {.is_z = ir_gequal(b, ir_component(b, size, 2), ir_max(b, x, y)),
                        .is_y = ir_gequal(b, y, x)};
    ir_value *distance = major_of(b, &major, direction), *is_negative = ir_less_imm(b, distance, 0);
    major.sign = ir_select(b, is_negative, sample_float(l, -1), sample_float(l, 1));
    point->face = ir_add(b, by_axis(b, &major, ir_uint(b, 0), ir_uint(b, 2), ir_uint(b, 4)),
                         ir_convert(b, is_negative, IR_UINT));

    /* For p = sc / (2 |m|), dp = (dsc - 2 p d|m|) / (2 |m|). */
    ir_value *scale = ir_div(b, sample_float(l, 0.5), ir_abs(b, distance));
    ir_value *from_centre = ir_mul(b, across_face(b, &major, direction), scale);
    point->coordinate = ir_op1(b, IR_sat, ir_add(b, from_centre, sample_float(l, 0.5)));
    for (unsigned i = 0; i < 2 && point->gradients[i]; i++) {
        ir_value *gradient = point->gradients[i];
        ir_value *outwards = ir_mul(b, major_of(b, &major, gradient), ir_mul_imm(b, major.sign, 2));
        ir_value *step =
            ir_sub(b, across_face(b, &major, gradient), ir_mul(b, from_centre, outwards));
        point->gradients[i] = ir_mul(b, step, scale);
    }
}

/* ---- Edges ---- */

enum { POS_X, NEG_X, POS_Y, NEG_Y, POS_Z, NEG_Z };
enum { LEFT, RIGHT, TOP, BOTTOM }; /* where s is 0 and 1, and where t is */
enum { IS_FAR = 1, IS_ROW = 2, REVERSED = 4 };
enum { FACE, ARRIVAL };

/* Over each edge of each face: the next face, which of its edges that is, and whether its texels
 * run the other way there. */
static const uint8_t NEIGHBOURS[6][4][2] = {
    [POS_X] = {{POS_Z, RIGHT}, {NEG_Z, LEFT}, {POS_Y, RIGHT | REVERSED}, {NEG_Y, RIGHT}},
    [NEG_X] = {{NEG_Z, RIGHT}, {POS_Z, LEFT}, {POS_Y, LEFT}, {NEG_Y, LEFT | REVERSED}},
    [POS_Y] = {{NEG_X, TOP}, {POS_X, TOP | REVERSED}, {NEG_Z, TOP | REVERSED}, {POS_Z, TOP}},
    [NEG_Y] = {{NEG_X, BOTTOM | REVERSED},
               {POS_X, BOTTOM},
               {POS_Z, BOTTOM},
               {NEG_Z, BOTTOM | REVERSED}},
    [POS_Z] = {{NEG_X, RIGHT}, {POS_X, LEFT}, {POS_Y, BOTTOM}, {NEG_Y, TOP}},
    [NEG_Z] = {{POS_X, RIGHT}, {NEG_X, LEFT}, {POS_Y, TOP | REVERSED}, {NEG_Y, BOTTOM | REVERSED}},
};

/* One column of the table, with four bits for each face: a shift then looks it up. */
static ir_value *column(ir_builder *b, unsigned edge, unsigned part)
{
    uint32_t word = 0;
    for (unsigned face = 0; face < 6; face++)
        word |= (uint32_t)NEIGHBOURS[face][edge][part] << 4 * face;
    return ir_uint(b, word);
}

void gll_sample_cross_edge(const sample_lookup *l, ir_value *size, unsigned tap,
                           ir_value *const is_outside[2], ir_value *position[3])
{
    ir_builder *b = l->b;
    ir_value *shift = ir_shl_imm(b, position[2], 2), *entry[2];
    for (unsigned part = FACE; part <= ARRIVAL; part++) {
        ir_value *word = ir_select(b, is_outside[0], column(b, LEFT + (tap & 1), part),
                                   column(b, TOP + (tap >> 1), part));
        entry[part] = ir_shr(b, word, shift);
    }
    ir_value *last = ir_sub_imm(b, size, 1), *is_row = abi_has_bits(b, entry[ARRIVAL], IS_ROW);
    ir_value *along = ir_select(b, is_outside[0], position[1], position[0]);
    along = ir_select(b, abi_has_bits(b, entry[ARRIVAL], REVERSED), ir_sub(b, last, along), along);
    ir_value *edge = ir_select(b, abi_has_bits(b, entry[ARRIVAL], IS_FAR), last, ir_uint(b, 0));

    ir_value *moved[] = {ir_select(b, is_row, along, edge), ir_select(b, is_row, edge, along),
                         ir_and_imm(b, entry[FACE], 7)};
    ir_value *has_left = ir_logic_or(b, is_outside[0], is_outside[1]);
    for (unsigned axis = 0; axis < 3; axis++)
        position[axis] = ir_select(b, has_left, moved[axis], position[axis]);
}
