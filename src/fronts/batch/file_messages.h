/* What a run over several files says about one of them. */
#pragma once

#include "base/settings.h"

/* Says so if SGF goes to a name that promises something else. */
void batch_warn_of_ending(const char *path);
/* For one file of several: the message, and with --json an object of `file` and `error`. */
void batch_report_error(const struct settings *settings, const char *path, const GError *error);
