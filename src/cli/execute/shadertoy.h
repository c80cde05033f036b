/* What the command does for a Shadertoy shader. The adapters give it its uniforms and its main. */
#ifndef GLL_CLI_SHADERTOY_H
#define GLL_CLI_SHADERTOY_H

#include "pipeline/stage.h"

enum { SHADERTOY_CHANNELS = 4 };

/* N for "iChannelN", and else -1. */
int shadertoy_channel(const char *name);

/* A macro that settles a channel's type where its files do, or null. */
const char *shadertoy_definition(int channel, const char *files);

bool shadertoy_is(const stage *s);

/* Gives the uniforms that are never zero on the site their usual values. */
void shadertoy_set_rates(stage *s);

void shadertoy_set_resolution(stage *s, int channel, const uint32_t extents[3]);

#endif
