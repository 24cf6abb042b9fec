/* All that touches ALSA and libsndfile. A clip is a GBytes of mono int16_t at AUDIO_RATE. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define AUDIO_RATE 44100
#define AUDIO_LIMIT_SECONDS 60

struct audio;

/* What a person can do if audio_open() fails in this build. */
extern const char audio_advice[];

/* Reads any file that libsndfile knows, at any rate and with any channels. */
GBytes *audio_read_clip(const char *path, GError **error);

/* These four block, and print nothing. */
struct audio *audio_open(const char *device, GError **error);
bool audio_write(struct audio *audio, const int16_t *samples, size_t count);
/* Waits until all that was written has been heard. */
void audio_drain(struct audio *audio);
void audio_close(struct audio *audio);
