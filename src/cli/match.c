/* `hoshi match`: games between two engines. */
#include "fronts/batch/match.h"
#include "cli/cli.h"
#include "fronts/batch/match_result.h"

static bool check_test(const char *text, GError **error)
{
	return match_test_read(text, &(struct sprt){ 0 }, error);
}

static const struct setting match_settings[] = {
	{ "games", "N", "Games to play; by default 2, or each opening twice", SETTING_INT, 1, 1e6,
	  .option_only = true },
	{ "jobs", "N", "Games to play at a time", SETTING_INT, 1, MATCH_JOBS_MAX,
	  .option_only = true },
	{ "openings", "FILE", "Openings, one a line, each played with both colours",
	  .option_only = true },
	{ "sprt", "LOW,HIGH", "Play until it is clear which of two Elo differences is nearer",
	  .check = check_test, .option_only = true },
	{ "max-moves", "N", "Call a game a draw at this length", SETTING_INT, 1, 1e5,
	  .option_only = true },
	{ "output", "DIR", "Save each game there as SGF", .letter = 'o', .option_only = true },
	{ 0 },
};

static int run_match(struct settings *settings, char **arguments, GError **error)
{
	return match_run(settings, error) ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct subcommand match_subcommand = {
	.name = "match",
	.usage = "--black ENGINE --white ENGINE",
	.summary = "Play games between two engines, alternating colours",
	.examples = "--black katago,level=3 --white gnugo --size 9 --games 10",
	.listed_options =
		"black white level size handicap komi rules time game opening swap2 threads seed "
		"json engine visits move-time model patience load-time engine-log",
	.options = match_settings,
	.run = run_match,
};
