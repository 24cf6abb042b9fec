/* Keeps Hoshi from misreading or replacing a file of state that a later release wrote. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Fails if `found`, the version that the file states, is above `known`. */
bool stored_check_number(const char *path, double found, int known, GError **error);
/* The same for a JSON file and its "version". A missing or damaged file passes. */
bool stored_check_version(const char *path, int known, GError **error);
