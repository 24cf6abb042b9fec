/* Parses `hoshi [SUBCOMMAND] [OPTIONS] [ARGUMENTS]`, and has helpers that subcommands share. */
#pragma once

#include <stdlib.h>

#include "base/error.h"
#include "base/settings.h"

struct subcommand {
	const char *name; /* NULL for the board itself */
	const char *usage;
	const char *summary;           /* one line of 54 columns at most, without a full stop */
	const char *examples;          /* of its arguments, one on each line */
	const char *listed_options;    /* the names of the common ones that its help shows */
	const struct setting *options; /* its own, beside the common ones; may be NULL */
	int min_args, max_args;
	/* Gets the words that are not options. Returns the exit status; an error overrides it. */
	int (*run)(struct settings *settings, char **arguments, GError **error);
	bool runs_app;                          /* and so takes the options of cli/app.h too */
	const struct setting *borrowed_options; /* another table, such as one of cli/app.h's */
};

extern const struct subcommand board_subcommand, info_subcommand, convert_subcommand,
	review_subcommand, match_subcommand, gtp_subcommand, scan_subcommand, record_subcommand,
	serve_subcommand, join_subcommand, rooms_subcommand, attach_subcommand, send_subcommand,
	env_subcommand, doctor_subcommand, install_subcommand, index_subcommand, stats_subcommand,
	drill_subcommand, online_subcommand, find_subcommand, fetch_subcommand, event_subcommand;
extern const struct subcommand *const subcommands[]; /* ends with NULL */

const struct subcommand *subcommand_find(const char *name); /* or NULL */

int cli_main(int argc, char **argv);

/* Writes an output. Unless --force, content other than `seen` gets a backup, named on stderr. */
bool cli_write(const struct settings *settings, const char *path, guint64 seen, const GString *text,
	       GError **error);
/* Prints each warning on stderr, after the path unless that is NULL. */
void cli_report_warnings(const char *path, const GPtrArray *warnings);

/* Replaces folders and archives by their records. A failure is reported, and sets *status. */
char **cli_expand_folders(const struct settings *settings, char **paths, int *status);

/* options.c. Takes the options out of *words, and reads the config. */
bool options_parse(const struct subcommand *subcommand, struct settings *settings, char ***words,
		   GError **error);
/* Each struct setting that the subcommand takes, its own first. The caller frees the array. */
GPtrArray *options_accepted(const struct subcommand *subcommand);
/* In such an array: by its name, or as "--name" or "-n". NULL if there is none. */
const struct setting *options_find(const GPtrArray *options, const char *name);
const struct setting *options_find_typed(const GPtrArray *options, const char *typed);
/* The first word that is neither an option nor an option's value. */
char **options_skip(char **words);
/* Whether an option, as typed, takes the next word as its value. */
bool option_takes_value(const char *word);
/* Whether an option, as typed, is --library, or the subcommand's own and not the board's. */
bool option_points_to(const struct subcommand *subcommand, const char *word);

/* help.c */
void help_print(const struct subcommand *subcommand);
bool help_lists(const struct subcommand *subcommand, const struct setting *option);

/*
 * complete.c. Reads the words after "hoshi" from stdin, which keeps a password out of `ps`. Prints
 * what the last may be, and returns EXIT_FAILURE if it may also be a file's name.
 */
int complete_command_line(GError **error);
