/* Text from files, engines and people: making it harmless, and reading numbers from it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Valid UTF-8 in which no control character is left but the newline. The caller frees it. */
char *text_clean(const char *text);
/* The same, with newlines turned into spaces. */
char *text_clean_line(const char *text);
/* One clean line, cut short enough to quote in a message. */
char *text_excerpt(const char *text);

/* In one pass, where g_string_replace() moves the rest of the text for each match. */
void text_replace(GString *text, const char *old, const char *shorter);

/* The bytes of the UTF-8 byte order mark that a text begins with, or 0. */
size_t text_mark_length(const char *text);

bool text_begins(const char *text, const char *prefix); /* ignoring ASCII case */
bool text_same(const char *a, const char *b); /* ignoring ASCII case; NULL equals nothing */
const char *text_plural(long count);          /* "" or "s" */

/* These accept the whole of text or nothing. Decimals may use a comma. */
bool text_to_int(const char *text, long min, long max, int *value);
bool text_to_double(const char *text, double min, double max, double *value);
bool text_to_bool(const char *text, bool *value);

/* Splits at white space, with no empty words. Free with g_strfreev(). */
char **text_words(const char *text);
