/* Binds textures to units. As in piglit, an image unit shows the texture of the same number. */
#include "cli/test/replay/units.h"

#include "cli/test/fail.h"
#include "cli/test/replay/patterns.h"

void units_free(texture_units *units)
{
    for (unsigned unit = 0; unit < SCRIPT_BINDINGS; unit++) {
        for (unsigned target = 0; units->latest[unit] && target < SCRIPT_TARGET_COUNT; target++)
            texture_hold(&units->bound[unit][target], NULL);
        texture_hold(&units->images[unit], NULL);
    }
}

texture *units_latest(const texture_units *units, double unit, gll_error *error)
{
    if (!units->latest[(size_t)unit])
        test_fail(error, "unit %g has no texture", unit);
    return units->latest[(size_t)unit];
}

bool units_make_texture(texture_units *units, const script_command *command, gll_error *error)
{
    texture *t = pattern_make(command, &units->active, error);
    if (!t)
        return false;
    t->depth_mode = units->depth_mode;
    texture_hold(&units->bound[units->active][t->target], t);
    units->latest[units->active] = t;
    return true;
}

bool units_set_parameter(texture_units *units, const script_command *command, gll_error *error)
{
    texture *t = units->bound[units->active][(size_t)command->numbers[0]];
    if (!t)
        return test_fail(error, "unit %u has no such texture", units->active);
    texture_set_parameter(t, command);
    return true;
}

bool units_bind_image(texture_units *units, const script_command *command, gll_error *error)
{
    texture *t = units_latest(units, command->numbers[0], error);
    if (!t)
        return false;
    if (format_named(command->name) != t->format)
        return test_fail(error, "only the texture's own format, %s, is supported", t->format->name);
    units->active = (uint32_t)command->numbers[0];
    texture_hold(&units->images[units->active], t);
    return true;
}
