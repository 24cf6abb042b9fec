/* `hoshi review`: an engine's review of each record. */
#include "fronts/batch/review.h"
#include "base/archives.h"
#include "cli/cli.h"
#include "study/review_goal.h"

static const struct setting review_settings[] = {
	{ "output", "OUT", "Write the review there; with several files, into that folder",
	  .letter = 'o', .option_only = true },
	{ "mistake-visits", "N", "Then search before and after each mistake with N visits",
	  SETTING_INT, REVIEW_BUDGET_MIN, REVIEW_BUDGET_MAX, .option_only = true },
	{ "force", NULL, "Redo reviews that are finished", SETTING_FLAG, .option_only = true },
	{ 0 },
};

static int run_review(struct settings *settings, char **paths, GError **error)
{
	if (settings_option(settings, "budget") && settings_option(settings, "visits")) {
		fail_as(error, ERROR_USAGE, "a review takes --budget or --visits, not both");
		return EXIT_USAGE;
	}

	int listing_status = EXIT_SUCCESS;
	g_auto(GStrv) records = cli_expand_folders(settings, paths, &listing_status);

	if (!*records)
		return listing_status;

	bool several =
		paths[1] || g_file_test(*paths, G_FILE_TEST_IS_DIR) || file_is_archive(*paths);
	int status = review_run(settings, records, several);

	return status == EXIT_SUCCESS ? listing_status : status;
}

const struct subcommand review_subcommand = {
	.name = "review",
	.usage = "FILE...",
	.summary = "Have an engine review games, each to NAME.review.sgf",
	.examples = "game.sgf\n"
		    "--budget 200 ~/games",
	.listed_options = "budget comment-from library encoding threads json engine visits "
			  "move-time model patience load-time engine-log",
	.options = review_settings,
	.min_args = 1,
	.max_args = G_MAXINT,
	.run = run_review,
};
