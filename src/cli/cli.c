#include "cli/cli.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>

#include "base/error.h"
#include "base/loop.h"
#include "base/output.h"
#include "base/secrets.h"
#include "base/writer.h"
#include "config.h"
#include "fronts/batch/file_messages.h"
#include "record/finder.h"
#include "record/remote.h"
#include "study/answer_log.h"

const struct subcommand *const subcommands[] = {
	&info_subcommand,
	&convert_subcommand,
	&review_subcommand,
	&match_subcommand,
	&gtp_subcommand,
	&scan_subcommand,
	&record_subcommand,
	&serve_subcommand,
	&join_subcommand,
	&rooms_subcommand,
	&attach_subcommand,
	&send_subcommand,
	&env_subcommand,
	&doctor_subcommand,
	&install_subcommand,
	&index_subcommand,
	&find_subcommand,
	&stats_subcommand,
	&drill_subcommand,
	&fetch_subcommand,
	&online_subcommand,
	&event_subcommand,
	NULL,
};

bool cli_write(const struct settings *settings, const char *path, guint64 seen, const GString *text,
	       GError **error)
{
	g_auto(user_file)
		file = { g_strdup(path),
			 settings_flag(settings, "force") ? WRITE_REPLACE : WRITE_BACK_UP, seen };
	bool written = user_file_write(&file, text, error);
	g_autofree char *note = user_file_describe_backup(&file);

	if (note)
		complain("%s", note);
	return written;
}

void cli_report_warnings(const char *path, const GPtrArray *warnings)
{
	for (guint i = 0; i < warnings->len; i++)
		complain("%s%s%s", path ? path : "", path ? ": " : "", (char *)warnings->pdata[i]);
}

char **cli_expand_folders(const struct settings *settings, char **paths, int *status)
{
	GPtrArray *records = g_ptr_array_new();
	struct finder *finder = finder_new(paths, FIND_NAMES);

	for (struct found found; finder_next(finder, &found); found_clear(&found)) {
		if (found.error) {
			batch_report_error(settings, found.path, found.error);
			*status = EXIT_FAILURE;
		} else {
			g_ptr_array_add(records, g_steal_pointer(&found.path));
		}
	}
	finder_free(finder);
	g_ptr_array_add(records, NULL);
	return (char **)g_ptr_array_free(records, FALSE);
}

const struct subcommand *subcommand_find(const char *name)
{
	const struct subcommand *const *found = subcommands;

	while (*found && !g_str_equal((*found)->name, name))
		found++;
	return *found;
}

/*
 * A subcommand that release 0.1.0 lacked gives way to a file of its name, on a command line that
 * 0.1.0 would have opened: one whose other arguments are all files too, and that has no option
 * which is meant for the subcommand.
 */
static bool names_files(const struct subcommand *subcommand, char **options, char **words)
{
	static const char *const first_subcommands[] = {
		"info", "convert", "review", "match", "gtp", "scan",   "record", "serve",
		"join", "rooms",   "attach", "send",  "env", "doctor", NULL,
	};

	if (g_strv_contains(first_subcommands, *words))
		return false;
	for (; *options && !g_str_equal(*options, "--"); options++)
		if (option_points_to(subcommand, *options))
			return false;
	for (; *words; words = options_skip(words + 1))
		if (!g_str_equal(*words, "--") && !g_file_test(*words, G_FILE_TEST_EXISTS))
			return false;
	complain("opening ./%s, because it exists; run 'hoshi %s' from another folder, or write "
		 "./%s to open it without this note",
		 subcommand->name, subcommand->name, subcommand->name);
	return true;
}

/* Finds the first word that is not an option, and takes it out if it names a subcommand. */
static const struct subcommand *take_subcommand(char **words)
{
	char **name = options_skip(words + 1);
	const struct subcommand *subcommand = *name ? subcommand_find(*name) : NULL;

	if (!subcommand || names_files(subcommand, words + 1, name))
		return &board_subcommand;
	g_free(*name);
	memmove(name, name + 1, (g_strv_length(name + 1) + 1) * sizeof *name);
	return subcommand;
}

static int run(struct settings *settings, char ***words, GError **error)
{
	const struct subcommand *subcommand = take_subcommand(*words);

	if (!options_parse(subcommand, settings, words, error))
		return EXIT_FAILURE;
	if (settings_flag(settings, "help")) {
		help_print(subcommand);
		return EXIT_SUCCESS;
	}
	if (settings_flag(settings, "complete"))
		return complete_command_line(error);
	if (settings_flag(settings, "version"))
		return puts("hoshi " PACKAGE_VERSION) < 0;
	remote_set_ogs_server(settings_option(settings, "server"));

	char **arguments = *words + 1;

	if (*arguments && g_str_equal(*arguments, "--"))
		arguments++;

	int count = (int)g_strv_length(arguments);

	if (count < subcommand->min_args || count > subcommand->max_args) {
		complain("usage: hoshi %s%s%s", subcommand->name ? subcommand->name : "",
			 subcommand->name ? " " : "", subcommand->usage);
		return EXIT_USAGE;
	}
	return subcommand->run(settings, arguments, error);
}

/* Anyone may list a program's arguments, so what may be a camera's password is written over. */
static void hide_passwords(char **argv)
{
	for (bool is_login = false; *argv; argv++) {
		char *scheme_end = strstr(*argv, "://");
		char *address = scheme_end ? scheme_end + 3 : *argv;
		char *password = strchr(address, ':'), *end = strrchr(address, '@');
		char *path = strchr(address, '/');
		char *parameters = path ? strpbrk(path, scheme_end ? "?=" : "?") : NULL;

		if (is_login || g_str_has_prefix(*argv, "--camera-login="))
			end = address + strlen(address);
		is_login = g_str_equal(*argv, "--camera-login");
		while (password && end && ++password < end)
			*password = 'x';
		while (parameters && *++parameters)
			*parameters = 'x';
	}
}

int cli_main(int argc, char **argv)
{
	g_auto(GStrv) words = g_strdupv(argv);
	g_autoptr(GError) error = NULL;
	struct settings *settings = settings_new();

	output_watch();
	secrets_learn(words);
	hide_passwords(argv + 1);
	/* Only the charset: numbers in records and protocols must keep their decimal point. */
	setlocale(LC_CTYPE, "");
	/* A dead engine or peer, and a file size limit, are errors to report. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);

	int status = run(settings, &words, &error);

	if (error) {
		complain("%s", error->message);
		status = error_exit_status(error);
	}
	if ((!writer_finish() || answer_log_has_lost_any()) && status == EXIT_SUCCESS)
		status = EXIT_FAILURE;
	loop_finish();
	settings_free(settings);
	return output_finish(status);
}
