/* Feeds the positions of many records to one engine, and reports the records in order. */
#pragma once

#include "base/settings.h"

/*
 * Takes the options of `hoshi review`, and runs the loop until the last record is reported. With
 * `several`, -o is a folder. Returns the exit status.
 */
int review_run(const struct settings *settings, char **paths, bool several);
