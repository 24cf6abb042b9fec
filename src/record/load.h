/* Records from and to files. Errors name the file. */
#pragma once

#include "record/tree.h"

/* Whether a file in a folder is worth reading. One that is named is known by its content. */
bool record_has_ending(const char *path);

/* `path` may be "-" for stdin. `encoding` overrides the record's charset, and may be NULL. */
struct record *record_load(const char *path, const char *encoding, GError **error);
/* The same for bytes in memory, which it changes. Its errors name no file. */
struct record *record_parse(GString *bytes, const char *encoding, GError **error);

/* Writes SGF, atomically, and waits for the disk. */
bool record_save(const struct record *record, const char *path, GError **error);
