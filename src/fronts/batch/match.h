/* Plays games between two engines, several at a time, and prints their results. */
#pragma once

#include "base/settings.h"

#define MATCH_JOBS_MAX 256

/* Takes the options of `hoshi match`, and runs the loop until the match ends. */
bool match_run(const struct settings *settings, GError **error);
