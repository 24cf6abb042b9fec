/* For --without-sound. */
#include "base/error.h"
#include "fronts/sound/audio.h"

const char audio_advice[] = "Build Hoshi with ALSA and libsndfile, and leave out --without-sound.";

/* Silence, so that a config which names sounds serves this build too. */
GBytes *audio_read_clip(const char *path, GError **error)
{
	return g_bytes_new(NULL, 0);
}

struct audio *audio_open(const char *device, GError **error)
{
	fail(error, "this Hoshi was built without sound");
	return NULL;
}

bool audio_write(struct audio *audio, const int16_t *samples, size_t count)
{
	return false;
}

void audio_drain(struct audio *audio)
{
}

void audio_close(struct audio *audio)
{
}
