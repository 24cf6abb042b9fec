#include "fronts/batch/match.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/files.h"
#include "base/loop.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/writer.h"
#include "fronts/batch/match_result.h"
#include "fronts/batch/openings.h"
#include "game/terms.h"
#include "record/property.h"
#include "record/sgf.h"
#include "rules/handicap.h"

#define USUAL_GAMES 2
#define USUAL_TEST_GAMES 100000
#define MOVES_PER_POINT 4
#define SAVE_PATIENCE_SECONDS 5

static const char *const side_options[] = { "black", "white" };

/* Where one game at a time is played, by a pair of engines of its own. */
struct match_slot {
	struct match *match;
	struct engine *engines[2]; /* by side */
	struct match_game *game;
	int index;
	bool counts, is_saving; /* of a game that has ended */
	double failing_since;   /* when its first write failed, or 0 */
};

struct match {
	const struct settings *settings;
	struct match_terms terms;
	GPtrArray *openings;
	int games, begun;
	int number_offset; /* a record is numbered this much above its game */
	struct match_slot slots[MATCH_JOBS_MAX];
	struct match_result result;
	struct progress *progress;
	GError *error;
};

/* Games that have ended are still saved and counted afterwards. */
static void stop(struct match *match)
{
	for (struct match_slot *slot = match->slots; slot < match->slots + MATCH_JOBS_MAX; slot++)
		if (!slot->is_saving)
			g_clear_pointer(&slot->game, match_game_free);
	uv_stop(uv_default_loop());
}

static struct engine_spec *spec_of_side(const struct match *match, int side, GError **error)
{
	return engine_spec_parse(settings_option(match->settings, side_options[side]),
				 match->settings, error);
}

static void on_notice(void *data, const char *text)
{
	progress_hide(((struct match *)data)->progress);
	complain("%s", text);
}

/* A seeded engine begins afresh, so that a game does not depend on which slot played it. */
static bool start_engine(struct match_slot *slot, int side, GError **error)
{
	if (slot->engines[side] && !engine_spec(slot->engines[side])->seed)
		return true;

	struct engine_spec *spec = spec_of_side(slot->match, side, error);

	if (!spec)
		return false;
	if (spec->seed)
		spec->seed =
			(int)((spec->seed + 1000003LL * (2 * slot->index + side)) % G_MAXINT) + 1;
	else if (spec->kind == ENGINE_GNUGO) /* or two that start in one second would play alike */
		spec->seed = g_random_int_range(1, G_MAXINT);
	engine_free(slot->engines[side]);
	slot->engines[side] = engine_new(spec, on_notice, slot->match);
	return true;
}

static void on_game_ended(void *data, const GError *error);

static bool begin_game(struct match_slot *slot, GError **error)
{
	struct match *match = slot->match;
	const GPtrArray *openings = match->openings;
	int index = slot->index = match->begun++, black = index % 2;

	if (!start_engine(slot, 0, error) || !start_engine(slot, 1, error))
		return false;

	struct engine *engines[3] = {
		[BLACK] = slot->engines[black], [WHITE] = slot->engines[!black]
	};
	struct match_game *game = slot->game = match_game_start(
		&match->terms, engines,
		openings ? openings->pdata[index / 2 % openings->len] : NULL, on_game_ended, slot);

	node_set_text(game->flow.record, game->flow.root, "PB", match->result.names[black]);
	node_set_text(game->flow.record, game->flow.root, "PW", match->result.names[!black]);
	return true;
}

static char *record_path(const char *folder, int number)
{
	g_autofree char *name = g_strdup_printf("game-%04d.sgf", number);

	return g_build_filename(folder, name, NULL);
}

/* 0 for a name that is not a record's. */
static int record_number(const char *path)
{
	g_autofree char *name = g_path_get_basename(path);
	long number =
		g_str_has_prefix(name, "game-") ? strtol(name + strlen("game-"), NULL, 10) : 0;

	return number > 0 && number < G_MAXINT / 2 ? (int)number : 0;
}

static char *later_record_path(const char *first, int attempt)
{
	g_autofree char *folder = g_path_get_dirname(first);

	return record_path(folder, record_number(first) + attempt - 1);
}

static void count_game(struct match_slot *slot, const char *path)
{
	struct match *match = slot->match;
	struct match_result *result = &match->result;
	g_autofree char *line = match_result_add(result, slot->game, slot->index + 1,
						 slot->index % 2 != slot->game->flow.swapped, path);
	g_autofree char *clean = text_clean_line(line);
	g_autoptr(GString) standing = g_string_new(NULL);

	g_string_printf(standing, "%d - %d", result->wins[0], result->wins[1]);
	if (result->halves)
		g_string_append_printf(standing, ", ratio %.2f", sprt_ratio(&result->test));
	/* The games that are being played still end, and count in the totals. */
	if (result->halves && sprt_verdict(&result->test) != SPRT_UNDECIDED)
		match->games = match->begun;
	progress_hide(match->progress);
	if (!settings_flag(match->settings, "json"))
		puts(clean);
	fflush(stdout);
	progress_advance(match->progress, 1, standing->str);
}

/* `path` is NULL if the match keeps no records. */
static void finish_game(struct match_slot *slot, const char *path)
{
	struct match *match = slot->match;

	if (slot->counts)
		count_game(slot, path);
	g_clear_pointer(&slot->game, match_game_free);
	if (!match->error && match->begun < match->games)
		begin_game(slot, &match->error);
	if (match->error || match_result_games(&match->result) == match->games)
		stop(match);
}

static void on_write_failed(struct match_slot *slot, const GError *error)
{
	struct match *match = slot->match;

	if (slot->failing_since == 0) {
		slot->failing_since = loop_seconds();
		progress_hide(match->progress);
		complain("game %d is not saved yet, and will be tried again: %s", slot->index + 1,
			 error->message);
	} else if (!match->error && loop_seconds() > slot->failing_since + SAVE_PATIENCE_SECONDS) {
		fail(&match->error,
		     "the match was stopped, because game %d could not be saved for %d seconds",
		     slot->index + 1, SAVE_PATIENCE_SECONDS);
		stop(match);
	}
}

static void on_written(void *data, const struct user_file *file, const GError *error)
{
	struct match_slot *slot = data;
	struct match *match = slot->match;
	g_autofree char *backup = user_file_describe_backup(file);

	if (backup) {
		progress_hide(match->progress);
		complain("%s", backup);
	}
	if (error) {
		on_write_failed(slot, error);
		return;
	}
	/* Later games need not try the numbers that another match has taken. */
	match->number_offset =
		MAX(match->number_offset, record_number(file->path) - slot->index - 1);
	slot->is_saving = false;
	finish_game(slot, file->path);
}

/* The slot waits, so that a game is reported only once it is written. */
static void save_game(struct match_slot *slot, const char *folder)
{
	g_auto(user_file)
		file = { record_path(folder, slot->match->number_offset + slot->index + 1),
			 WRITE_NEW, .makes_folder = true, .numbered = later_record_path };
	struct saver *saver = saver_new(&file, on_written, slot);

	slot->is_saving = true;
	slot->failing_since = 0;
	saver_put(saver, sgf_write(slot->game->flow.record));
	saver_close(saver, NULL);
}

static void on_game_ended(void *data, const GError *error)
{
	struct match_slot *slot = data;
	struct match *match = slot->match;
	const char *folder = settings_option(match->settings, "output");

	slot->counts = !error;
	if (error && !match->error)
		fail(&match->error, "game %d cannot be counted: %s", slot->index + 1,
		     error->message);
	if (folder)
		save_game(slot, folder);
	else
		finish_game(slot, NULL);
	if (error)
		stop(match);
}

static void on_interrupt(void *data)
{
	struct match *match = data;

	if (!match->error)
		fail(&match->error, "interrupted");
	stop(match);
}

static bool name_side(struct match *match, int side, GError **error)
{
	const char *who = settings_option(match->settings, side_options[side]);

	if (!who || text_same(who, "human"))
		return fail_as(error, ERROR_USAGE, "a match needs an engine for --%s",
			       side_options[side]);

	struct engine_spec *spec = spec_of_side(match, side, error);
	bool fit = spec && engine_spec_check(spec, match->terms.info.rules->game, error);

	if (fit)
		match->result.names[side] = engine_spec_title(spec);
	engine_spec_free(spec);
	return fit;
}

static bool name_sides(struct match *match, GError **error)
{
	char **names = match->result.names;

	if (!name_side(match, 0, error) || !name_side(match, 1, error))
		return false;
	if (!g_str_equal(names[0], names[1]))
		return true;
	for (int side = 0; side < 2; side++) {
		g_autofree char *shared = names[side];

		names[side] = g_strdup_printf("%s #%d", shared, side + 1);
	}
	return true;
}

static bool set_terms(struct match *match, GError **error)
{
	struct match_terms *terms = &match->terms;
	const struct game_info *info = &terms->info;

	if (!terms_game_info(match->settings, &terms->info, error))
		return false;
	terms->opening = terms_shared_opening(match->settings, info);
	if (!terms_check_swap2(match->settings, info, error))
		return false;
	if (settings_option(match->settings, "openings")) {
		if (terms->opening && (settings_option(match->settings, "opening") ||
				       settings_option(match->settings, "swap2")))
			return fail_as(error, ERROR_USAGE,
				       "a match takes either --openings or an opening rule");
		terms->opening = OPENING_NONE;
	}
	terms->control = terms_time_control(match->settings);
	terms->max_moves = settings_int(match->settings, "max-moves",
					MOVES_PER_POINT * info->width * info->height);
	return info->handicap <= MAX(1, handicap_fixed_max(info->width, info->height)) ||
	       fail_as(error, ERROR_USAGE, "a match takes only a fixed handicap");
}

/* Games are numbered on from those of an earlier match. */
static bool open_folder(struct match *match, GError **error)
{
	const char *output = settings_option(match->settings, "output");

	if (!output)
		return true;

	g_autofree char *first = record_path(output, 1);
	g_autoptr(GDir) folder =
		file_make_folder_for(first, error) ? g_dir_open(output, 0, error) : NULL;

	for (const char *name; folder && (name = g_dir_read_name(folder));)
		match->number_offset = MAX(match->number_offset, record_number(name));
	return folder != NULL;
}

static bool prepare(struct match *match, GError **error)
{
	const char *openings = settings_option(match->settings, "openings");
	const char *test = settings_option(match->settings, "sprt");

	if (!set_terms(match, error) || !name_sides(match, error))
		return false;
	if (match->terms.info.rules->game->counted) {
		struct engine_spec *spec = engine_spec_for_advice(&game_go, match->settings, error);

		if (!spec)
			return false;
		match->terms.judge = engine_new(spec, on_notice, match);
	}
	if (openings && !(match->openings = openings_load(openings, &match->terms.info, error)))
		return false;
	if (test && match_test_read(test, &match->result.test, NULL))
		match->result.halves = g_hash_table_new(NULL, NULL);
	match->games = settings_int(match->settings, "games",
				    test       ? USUAL_TEST_GAMES
				    : openings ? 2 * (int)match->openings->len
					       : USUAL_GAMES);
	return open_folder(match, error);
}

static void play(struct match *match)
{
	int jobs = MIN(settings_int(match->settings, "jobs", 1), match->games);

	match->progress = progress_new((size_t)match->games, on_interrupt, match);
	progress_advance(match->progress, 0, "");
	for (int i = 0; i < jobs && !match->error; i++) {
		match->slots[i].match = match;
		if (!begin_game(&match->slots[i], &match->error))
			stop(match);
	}
	uv_run(uv_default_loop(), UV_RUN_DEFAULT);
	writer_finish();
	for (struct match_slot *slot = match->slots; slot < match->slots + MATCH_JOBS_MAX; slot++) {
		match_game_free(slot->game);
		engine_free(slot->engines[0]);
		engine_free(slot->engines[1]);
	}
	progress_free(match->progress);
	if (match_result_games(&match->result) > 0)
		match_result_print(&match->result, settings_flag(match->settings, "json"));
}

bool match_run(const struct settings *settings, GError **error)
{
	struct match match = { settings, .result.games = json_array() };

	if (prepare(&match, &match.error))
		play(&match);
	g_clear_pointer(&match.openings, g_ptr_array_unref);
	engine_free(match.terms.judge);
	json_decref(match.result.games);
	g_clear_pointer(&match.result.halves, g_hash_table_unref);
	g_free(match.result.names[0]);
	g_free(match.result.names[1]);
	if (match.error)
		g_propagate_error(error, match.error);
	return !match.error;
}
