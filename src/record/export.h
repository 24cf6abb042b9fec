/* What a record becomes in a file of a given name: SGF, or a diagram. */
#pragma once

#include "record/tree.h"

enum export_format { EXPORT_SGF, EXPORT_TEXT, EXPORT_SVG };

/* By the ending: .txt, .svg, else SGF. Fails for an ending that SGF would not live up to. */
bool export_format_of(const char *path, enum export_format *format, GError **error);

/* Checks a range of moves: "41-60", "41-", "-60", "41" or "all". */
bool export_check_moves(const char *moves, GError **error);
/* A diagram of the position at a node, or of a range of moves on the line through it. */
GString *export_diagram(struct node *node, enum export_format format, const char *moves,
			GError **error);

#define EXPORT_UNDECODED "has text in an uncertain charset (see --encoding)"
/* What a file holds that writing over it would destroy, as "is not SGF"; NULL if nothing. */
const char *export_danger(const char *path, const char *encoding);
/*
 * Before a write that nobody is asked about: if the file holds a record other than `text`, keeps a
 * copy in PATH~. *note then says so, and is the caller's to free.
 */
bool export_keep_displaced(const char *path, const GString *text, char **note, GError **error);
