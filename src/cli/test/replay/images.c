/* The textures of a .shader_test file, and their binding to the stages' images. */
#include "cli/test/replay/state.h"
#include "pipeline/memory.h"

#include <string.h>

/* Red, green, blue and white quarters. */
bool replay_create_texture(replay *r)
{
    static const pixel quarters[2][2] = {{{{255, 0, 0, 255}}, {{0, 255, 0, 255}}},
                                         {{{0, 0, 255, 255}}, {{255, 255, 255, 255}}}};
    const double *numbers = r->command->numbers;
    surface *texture = &r->textures[(size_t)numbers[0]];
    texture->width = (uint32_t)numbers[1];
    texture->height = (uint32_t)numbers[2];
    texture->pixels =
        must_reallocate(texture->pixels, (size_t)texture->width * texture->height, sizeof(pixel));

    pixel *next = texture->pixels;
    for (uint32_t y = 0; y < texture->height; y++)
        for (uint32_t x = 0; x < texture->width; x++)
            *next++ = quarters[y >= texture->height / 2][x >= texture->width / 2];
    return true;
}

/* An image that states no format has floats for texels, so it gets a copy of its texture. */
static bool works_on_copy(const gll_slot *slot)
{
    return slot->kind == GLL_SLOT_IMAGE && strcmp(slot->image_format, "rgba32f") == 0;
}

static bool lend_image(replay *r, stage *s, uint32_t slot, const surface *texture)
{
    size_t count = (size_t)texture->width * texture->height;
    stage_set_image_size(s, slot, (uint32_t[]){texture->width, texture->height, 1});
    if (s->slots[slot].stride == sizeof(pixel)) {
        s->buffers[slot] = (gll_buffer){texture->pixels, count * sizeof(pixel)};
        return true;
    }
    if (!works_on_copy(&s->slots[slot]))
        return replay_fail(r, GLL_ERROR_INVALID, "textures for '%s' images are not supported",
                           s->slots[slot].image_format);

    stage_resize(s, slot, count * s->slots[slot].stride);
    float *texels = s->buffers[slot].data;
    for (size_t i = 0; i < count; i++)
        for (unsigned channel = 0; channel < 4; channel++)
            *texels++ = texture->pixels[i].channels[channel] / 255.0f;
    return true;
}

bool replay_lend_images(replay *r, unsigned index)
{
    stage *s = &r->stages[index];
    for (uint32_t slot = 0; slot < s->info.slot_count; slot++)
        if (s->slots[slot].kind == GLL_SLOT_IMAGE &&
            !lend_image(r, s, slot, &r->textures[r->image_units[index][slot]]))
            return false;
    return true;
}

static void take_back_image(const gll_buffer *copy, surface *texture)
{
    const float *texel = copy->data;
    for (size_t i = 0; i < (size_t)texture->width * texture->height; i++, texel += 4)
        texture->pixels[i] = pixel_from_colour((double[]){texel[0], texel[1], texel[2], texel[3]});
}

void replay_take_back_images(replay *r, unsigned index)
{
    const stage *s = &r->stages[index];
    for (uint32_t slot = 0; slot < s->info.slot_count; slot++)
        if (s->slots[slot].is_written && works_on_copy(&s->slots[slot]))
            take_back_image(&s->buffers[slot], &r->textures[r->image_units[index][slot]]);
}
