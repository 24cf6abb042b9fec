/* Named values from the command line and the config, checked against one description of each. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum setting_type { SETTING_TEXT, SETTING_FLAG, SETTING_INT, SETTING_NUMBER };

/* Tables of these end with a zeroed entry. */
struct setting {
	const char *name;     /* --name, and `name =` in the config */
	const char *argument; /* for --help: "N" */
	const char *help;
	enum setting_type type;
	double min, max;
	bool (*check)(const char *value, GError **error);
	char letter;
	bool option_only; /* makes no sense in the config */
};

struct settings {
	GHashTable *options;  /* name to value */
	GHashTable *defaults; /* the same, from the top of the config */
	GPtrArray *config;    /* every struct config_entry */
	char *warning;        /* the first about the config, for a screen that covers stderr */
};

struct settings *settings_new(void);
struct settings *settings_copy(const struct settings *settings);
void settings_free(struct settings *settings);

const struct setting *setting_find(const struct setting *table, const char *name);
bool setting_check(const struct setting *setting, const char *value, GError **error);

/* Sets an option, unchecked; NULL unsets it. */
void settings_set(struct settings *settings, const char *name, const char *value);
/* Only what the command line said, which alone beats a record. */
const char *settings_option(const struct settings *settings, const char *name);

/* The option, else the config's value, else the fallback. */
const char *settings_text(const struct settings *settings, const char *name, const char *fallback);
int settings_int(const struct settings *settings, const char *name, int fallback);
double settings_number(const struct settings *settings, const char *name, double fallback);
bool settings_flag(const struct settings *settings, const char *name);
