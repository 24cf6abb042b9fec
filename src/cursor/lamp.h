/* hoshi-cursor at work: it shows the game's lights, or markers, or corners that are being set. */
#pragma once

#include "cursor/survey.h"

#define ALL_CORNERS CORNERS

struct lamp_options {
	int display;
	char *name, *path;
	gboolean by_hand, no_markers;
	double retry; /* seconds, after markers have failed */
};

struct lamp {
	const struct lamp_options *options;
	SDL_Window *window;
	struct host *host;
	struct timer *pulse, *retry;
	struct calibration calibration; /* a guess, unless `calibrated` */
	bool calibrated;

	struct survey *survey;   /* or NULL */
	struct outlook surveyed; /* when the last one began */
	int retries;

	bool adjusting;
	struct calibration draft;
	int corner; /* that the arrows move, or ALL_CORNERS */
	double blind_again_at;

	struct calibration shown_by;
	struct scene shown;
};

/* Returns when the user or a signal ends it. */
bool lamp_run(const struct lamp_options *options, GError **error);

void lamp_keep(struct lamp *lamp, const struct calibration *calibration);
void lamp_survey(struct lamp *lamp, bool trusting);

/* lamp_keys.c */
void lamp_adjust(struct lamp *lamp);
void lamp_press(struct lamp *lamp, SDL_Keysym key);
void lamp_click(struct lamp *lamp, struct place pixel);
