#include "fronts/sound/audio.h"

#include <alsa/asoundlib.h>
#include <math.h>
#include <sndfile.h>

#include "base/dynamic_load.h"

#define LATENCY_MICROSECONDS 60000
#define RATE_LIMIT 384000

#define ALSA_LIBRARY "libasound.so.2"
#define SNDFILE_LIBRARY "libsndfile.so.1"
#define ALSA_CALL(function) DYNAMIC_CALL(ALSA_LIBRARY, function)
#define SNDFILE_CALL(function) DYNAMIC_CALL(SNDFILE_LIBRARY, function)

const char audio_advice[] = "Plug a speaker in, set sound-device to a name from 'aplay -L', and "
			    "be in the group audio.";

/* Reads to the end, or until there are more than `most` frames, and mixes the channels. */
static GArray *read_mono(SNDFILE *file, int channels, size_t most)
{
	GArray *mono = g_array_new(FALSE, TRUE, sizeof(float));
	float block[4096];
	sf_count_t frames;

	while (mono->len <= most &&
	       (frames = SNDFILE_CALL(sf_readf_float)(file, block,
						      (int)G_N_ELEMENTS(block) / channels)) > 0) {
		for (sf_count_t i = 0; i < frames; i++) {
			float mean = 0;

			for (int channel = 0; channel < channels; channel++)
				mean += block[i * channels + channel] / (float)channels;
			g_array_append_val(mono, mean);
		}
	}
	return mono;
}

/* Straight lines between samples are good enough for clicks and speech. */
static GBytes *resample(const GArray *mono, int rate)
{
	const float *from = (const float *)(const void *)mono->data;
	size_t count = (size_t)((uint64_t)mono->len * AUDIO_RATE / (uint64_t)rate);
	int16_t *samples = g_new(int16_t, count);

	for (size_t i = 0; i < count; i++) {
		double place = (double)i * rate / AUDIO_RATE;
		size_t before = (size_t)place, after = MIN(before + 1, mono->len - 1);
		double value =
			from[before] + (place - (double)before) * (from[after] - from[before]);

		samples[i] = (int16_t)lrint(fmin(fmax(value, -1), 1) * INT16_MAX);
	}
	return g_bytes_new_take(samples, count * sizeof *samples);
}

GBytes *audio_read_clip(const char *path, GError **error)
{
	if (!dynamic_load(SNDFILE_LIBRARY, error))
		return NULL;

	SF_INFO info = { 0 };
	SNDFILE *file = SNDFILE_CALL(sf_open)(path, SFM_READ, &info);

	if (!file) {
		fail(error, "%s: %s", path, SNDFILE_CALL(sf_strerror)(NULL));
		return NULL;
	}

	size_t most = (size_t)MIN(info.samplerate, RATE_LIMIT) * AUDIO_LIMIT_SECONDS;
	g_autoptr(GArray) mono = read_mono(file, info.channels, most);

	SNDFILE_CALL(sf_close)(file);
	if (mono->len <= most)
		return resample(mono, info.samplerate);
	fail(error, "%s: longer than the limit of %d seconds", path, AUDIO_LIMIT_SECONDS);
	return NULL;
}

static void say_nothing(const char *file, int line, const char *function, int code,
			const char *format, ...)
{
}

static snd_pcm_t *pcm_of(struct audio *audio)
{
	return (snd_pcm_t *)audio;
}

/* A card plays its last period to the end, and in ALSA before 1.2.9 that holds old samples. */
static void silence_what_is_played(snd_pcm_t *pcm)
{
	snd_pcm_sw_params_t *params = g_alloca0(ALSA_CALL(snd_pcm_sw_params_sizeof)());
	snd_pcm_uframes_t boundary;

	if (ALSA_CALL(snd_pcm_sw_params_current)(pcm, params) == 0 &&
	    ALSA_CALL(snd_pcm_sw_params_get_boundary)(params, &boundary) == 0 &&
	    ALSA_CALL(snd_pcm_sw_params_set_silence_size)(pcm, params, boundary) == 0)
		ALSA_CALL(snd_pcm_sw_params)(pcm, params);
}

struct audio *audio_open(const char *device, GError **error)
{
	snd_pcm_t *pcm = NULL;

	if (!dynamic_load(ALSA_LIBRARY, error))
		return NULL;
	ALSA_CALL(snd_lib_error_set_handler)(say_nothing);

	/* Without NONBLOCK, opening waits for as long as another program holds the card. */
	int code = ALSA_CALL(snd_pcm_open)(&pcm, device, SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK);

	if (code >= 0)
		code = ALSA_CALL(snd_pcm_nonblock)(pcm, false);
	if (code >= 0)
		code = ALSA_CALL(snd_pcm_set_params)(pcm, SND_PCM_FORMAT_S16,
						     SND_PCM_ACCESS_RW_INTERLEAVED, 1, AUDIO_RATE,
						     true, LATENCY_MICROSECONDS);
	if (code >= 0) {
		silence_what_is_played(pcm);
		return (struct audio *)pcm;
	}
	fail(error, "the ALSA device '%s' does not open: %s", device,
	     ALSA_CALL(snd_strerror)(code));
	audio_close((struct audio *)pcm);
	return NULL;
}

bool audio_write(struct audio *audio, const int16_t *samples, size_t count)
{
	while (count > 0) {
		snd_pcm_sframes_t written =
			ALSA_CALL(snd_pcm_writei)(pcm_of(audio), samples, count);

		if (written < 0 &&
		    ALSA_CALL(snd_pcm_recover)(pcm_of(audio), (int)written, true) < 0)
			return false;
		samples += MAX(written, 0);
		count -= (size_t)MAX(written, 0);
	}
	return true;
}

void audio_drain(struct audio *audio)
{
	ALSA_CALL(snd_pcm_drain)(pcm_of(audio));
	ALSA_CALL(snd_pcm_prepare)(pcm_of(audio));
}

void audio_close(struct audio *audio)
{
	if (audio)
		ALSA_CALL(snd_pcm_close)(pcm_of(audio));
}
