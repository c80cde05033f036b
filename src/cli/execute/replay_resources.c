/* The textures and buffers of a .shader_test file, and their binding to the stages' slots. */
#include "cli/execute/replay.h"

#include <stdlib.h>
#include <string.h>

static void renew(gll_buffer *buffer, size_t size)
{
    free(buffer->data);
    *buffer = (gll_buffer){cli_allocate(size, 1), size};
}

bool replay_create_counters(replay *r)
{
    renew(&r->counters, (size_t)r->command->numbers[0] * sizeof(uint32_t));
    return true;
}

bool replay_create_storage(replay *r)
{
    renew(&r->storage[(size_t)r->command->numbers[0]], (size_t)r->command->numbers[1]);
    return true;
}

bool replay_fill_storage(replay *r)
{
    const script_command *command = r->command;
    gll_buffer buffer = r->storage[(size_t)command->numbers[0]];
    size_t offset = (size_t)command->numbers[1];
    size_t size = scalar_size(command->type.scalar);
    size_t count = (size_t)command->type.rows * command->type.columns;
    if (offset + count * size > buffer.size)
        return replay_fail(r, GLL_ERROR_INVALID, "the buffer has only %zu bytes", buffer.size);
    for (size_t i = 0; i < count; i++)
        scalar_store(command->type.scalar, (char *)buffer.data + offset + i * size,
                     command->values[i]);
    return true;
}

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
        cli_reallocate(texture->pixels, (size_t)texture->width * texture->height, sizeof(pixel));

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

static bool lend_slot(replay *r, unsigned index, uint32_t slot)
{
    stage *s = &r->stages[index];
    int32_t binding = s->slots[slot].binding;
    switch (s->slots[slot].kind) {
    case GLL_SLOT_IMAGE: return lend_image(r, s, slot, &r->textures[r->image_units[index][slot]]);
    case GLL_SLOT_ATOMIC_COUNTER:
        if (binding == 0)
            s->buffers[slot] = r->counters;
        return true;
    case GLL_SLOT_STORAGE:
        s->buffers[slot] = binding < SCRIPT_BINDINGS ? r->storage[binding] : (gll_buffer){0};
        return true;
    default: return true;
    }
}

bool replay_lend_resources(replay *r)
{
    for (unsigned index = 0; index < REPLAY_STAGES; index++)
        for (uint32_t slot = 0; slot < r->stages[index].info.slot_count; slot++)
            if (!lend_slot(r, index, slot))
                return false;
    return true;
}

static void take_back_image(const gll_buffer *copy, surface *texture)
{
    const float *texel = copy->data;
    for (size_t i = 0; i < (size_t)texture->width * texture->height; i++, texel += 4)
        texture->pixels[i] = pixel_from_colour((double[]){texel[0], texel[1], texel[2], texel[3]});
}

void replay_take_back_images(replay *r)
{
    bool is_compute = r->command->verb == SCRIPT_COMPUTE;
    for (unsigned index = 0; index < REPLAY_STAGES; index++) {
        const stage *s = &r->stages[index];
        if ((index == REPLAY_COMPUTE) != is_compute)
            continue;
        for (uint32_t slot = 0; slot < s->info.slot_count; slot++)
            if (s->slots[slot].is_written && works_on_copy(&s->slots[slot]))
                take_back_image(&s->buffers[slot], &r->textures[r->image_units[index][slot]]);
    }
}
