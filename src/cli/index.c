/* `hoshi index`: adds records to the library, and keeps it up to date. */
#include <stdio.h>

#include "base/background.h"
#include "base/json.h"
#include "base/loop.h"
#include "base/progress.h"
#include "base/text.h"
#include "cli/cli.h"
#include "fronts/batch/file_messages.h"
#include "library/catalog.h"
#include "library/indexer.h"
#include "library/paths.h"
#include "study/library_place.h"

#define SIGNAL_CHECK_SECONDS 0.05

struct index_command {
	struct background task; /* which runs on this thread, so that Ctrl-C can cancel it */
	const struct settings *settings;
	struct library *library;
	struct indexing indexing;
	struct progress *progress;
	guint64 shown_bytes, shown_total;
	double checked_at;
	GError *error;
};

static const struct setting index_settings[] = {
	{ "list", NULL, "Show the paths that the library remembers", SETTING_FLAG,
	  .option_only = true },
	{ "copies", NULL, "Then name each game that is a copy of another", SETTING_FLAG,
	  .option_only = true },
	{ "forget", NULL, "Take the paths and their games out of the library", SETTING_FLAG,
	  .option_only = true },
	{ "rebuild", NULL, "Read every record again", SETTING_FLAG, .option_only = true },
	{ 0 },
};

static void on_interrupt(void *data)
{
	struct index_command *command = data;

	command->task.cancelled = true;
}

static void on_progress(void *data, guint64 bytes, guint64 total, const char *path)
{
	struct index_command *command = data;

	if (loop_seconds() < command->checked_at + SIGNAL_CHECK_SECONDS)
		return;
	command->checked_at = loop_seconds();
	uv_run(uv_default_loop(), UV_RUN_NOWAIT);
	total = MAX(total, command->shown_total);
	bytes = MAX(bytes, command->shown_bytes);
	progress_extend(command->progress, total - command->shown_total);
	progress_advance(command->progress, bytes - command->shown_bytes, path);
	command->shown_total = total;
	command->shown_bytes = bytes;
}

static void on_note(void *data, const char *text)
{
	struct index_command *command = data;

	if (command->progress)
		progress_hide(command->progress);
	complain("%s", text);
}

static void on_skipped(void *data, const char *path, const char *message)
{
	struct index_command *command = data;

	progress_hide(command->progress);
	batch_report_error(command->settings, path, &(GError){ .message = (char *)message });
}

static void change_library(struct background *task)
{
	struct index_command *command = (struct index_command *)task;

	if (!settings_flag(command->settings, "forget"))
		library_index(command->library, &command->indexing, &command->error);
	else if (!library_forget(command->library, &command->indexing, &command->error) &&
		 library_recover(command->library, &command->error))
		library_forget(command->library, &command->indexing, &command->error);
}

static void add_count(GString *line, size_t count, const char *noun, const char *rest)
{
	g_string_append_printf(line, "%s%zu %s%s%s", line->len ? ", " : "", count, noun,
			       text_plural((long)count), rest);
}

static void describe(const struct indexing *indexing, const struct library_counts *counts,
		     bool forgets)
{
	g_autoptr(GString) line = g_string_new(NULL);

	if (!forgets)
		g_string_printf(line, "%zu game%s read from %zu file%s", indexing->games_added,
				text_plural((long)indexing->games_added), indexing->files_read,
				text_plural((long)indexing->files_read));
	if (indexing->files_unchanged)
		add_count(line, indexing->files_unchanged, "file", " unchanged");
	if (indexing->games_forgotten || forgets)
		add_count(line, indexing->games_forgotten, "game", " forgotten");
	if (indexing->skips)
		add_count(line, indexing->skips, "path", " skipped");
	printf("%s. The library has %zu game%s", line->str, counts->games,
	       text_plural((long)counts->games));
	if (counts->copies)
		printf(", and %zu %s", counts->copies, counts->copies == 1 ? "copy" : "copies");
	puts(".");
	if (!counts->games && !forgets)
		puts("Add some with 'hoshi index PATH'. " FREE_GAMES_HINT);
}

static char *game_name(const struct library_game *game)
{
	g_autofree char *path = text_clean_line(game->path);

	return game->games > 1 ? g_strdup_printf("%s #%d", path, game->game) : g_strdup(path);
}

static void list_copy(const struct settings *settings, const struct library_game *copy,
		      const struct library_game *original)
{
	g_autofree char *name = game_name(copy), *originals_name = game_name(original);
	json_auto_t *object =
		json_pack("{so si so si}", "file", json_text(copy->path), "game", copy->game,
			  "original", json_text(original->path), "original_game", original->game);

	if (settings_flag(settings, "json"))
		json_print(object);
	else
		printf("%s: a copy of %s\n", name, originals_name);
}

/* Among the paths that were given, or else in the whole library. */
static bool list_copies(const struct index_command *command, GError **error)
{
	char **paths = command->indexing.paths;
	struct library_query query = { .under = *paths ? paths : NULL, .with_copies = true };
	g_autoptr(GPtrArray) games = library_list(command->library, &query, error);
	g_autoptr(GHashTable) originals = g_hash_table_new(g_int64_hash, g_int64_equal);

	/* The copy that counts in the library may lie outside the paths. */
	for (guint i = 0; games && i < games->len; i++) {
		struct library_game *game = games->pdata[i];

		if (!game->is_copy || !g_hash_table_contains(originals, &game->key))
			g_hash_table_insert(originals, &game->key, game);
	}
	for (guint i = 0; games && i < games->len; i++) {
		const struct library_game *game = games->pdata[i];
		const struct library_game *original = g_hash_table_lookup(originals, &game->key);

		if (game != original)
			list_copy(command->settings, game, original);
	}
	return games != NULL;
}

static bool report(const struct index_command *command, const struct library_place *place,
		   GError **error)
{
	const struct indexing *indexing = &command->indexing;
	struct library_counts counts;

	if (!library_update(command->library, error) ||
	    (settings_flag(command->settings, "copies") && !list_copies(command, error)) ||
	    !library_count(command->library, &counts, error))
		return false;

	json_auto_t *object = json_pack(
		"{so sI sI sI sI sI sI sI}", "library", json_text(place->path), "games",
		(json_int_t)counts.games, "duplicates", (json_int_t)counts.copies, "added",
		(json_int_t)indexing->games_added, "forgotten",
		(json_int_t)indexing->games_forgotten, "files_read",
		(json_int_t)indexing->files_read, "files_unchanged",
		(json_int_t)indexing->files_unchanged, "skipped", (json_int_t)indexing->skips);

	if (settings_flag(command->settings, "json"))
		json_print(object);
	else
		describe(indexing, &counts, settings_flag(command->settings, "forget"));
	return true;
}

static void list_path(const struct settings *settings, const struct kept_path *kept)
{
	bool exists = g_file_test(kept->path, G_FILE_TEST_EXISTS);
	json_auto_t *object =
		json_pack("{so sb sb so}", "path", json_text(kept->path), "own", kept->is_own,
			  "exists", exists, "encoding", json_text(kept->encoding));
	g_autofree char *path = text_clean_line(kept->path);

	if (!exists && !kept->drive)
		return;
	if (settings_flag(settings, "json"))
		json_print(object);
	else
		printf("%s%s%s%s%s\n", path, kept->is_own ? ", your own" : "",
		       kept->encoding ? ", in " : "", kept->encoding ? kept->encoding : "",
		       exists ? "" : ", missing");
}

static bool list_paths(const struct index_command *command, GError **error)
{
	g_autoptr(GHashTable) paths = paths_load(command->library, error);
	g_autoptr(GList) names =
		paths ? g_list_sort(g_hash_table_get_keys(paths), (GCompareFunc)strverscmp) : NULL;

	for (const GList *name = names; name; name = name->next)
		list_path(command->settings, g_hash_table_lookup(paths, name->data));
	return paths != NULL;
}

static bool check_usage(const struct settings *settings, char **paths, GError **error)
{
	bool lists = settings_flag(settings, "list"), forgets = settings_flag(settings, "forget");

	if (lists + forgets + settings_flag(settings, "rebuild") > 1)
		return fail_as(error, ERROR_USAGE, "give one of --list, --forget and --rebuild");
	if ((lists || forgets) && settings_flag(settings, "copies"))
		return fail_as(error, ERROR_USAGE, "--copies does not go with --list or --forget");
	if (lists && *paths)
		return fail_as(error, ERROR_USAGE, "--list takes no paths");
	if (!*paths && (forgets || settings_option(settings, "encoding")))
		return fail_as(error, ERROR_USAGE, "--%s needs a path",
			       forgets ? "forget" : "encoding");
	return true;
}

static int run_index(struct settings *settings, char **paths, GError **error)
{
	g_autoptr(library_place_t) place = library_place_new(settings);
	struct index_command command = { { change_library }, settings };
	g_autoptr(library_t) library = check_usage(settings, paths, error)
					       ? library_open_as_is(place, on_note, &command, error)
					       : NULL;

	if (!(command.library = library))
		return EXIT_FAILURE;
	if (settings_flag(settings, "list"))
		return list_paths(&command, error) ? EXIT_SUCCESS : EXIT_FAILURE;
	command.indexing = (struct indexing){ paths,
					      settings_option(settings, "encoding"),
					      .remember = true,
					      .rebuild = settings_flag(settings, "rebuild"),
					      .progress = on_progress,
					      .skipped = on_skipped,
					      .data = &command };
	command.checked_at = loop_seconds();
	command.progress = progress_new(0, on_interrupt, &command);
	background_run(&command.task);
	g_clear_pointer(&command.progress, progress_free);
	if (g_error_matches(command.error, HOSHI_ERROR, ERROR_CANCELLED)) {
		g_clear_error(&command.error);
		fail(error, "interrupted; 'hoshi index' goes on from here");
	} else if (command.error) {
		g_propagate_error(error, command.error);
	} else {
		report(&command, place, error);
	}
	return command.indexing.skips ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand index_subcommand = {
	.name = "index",
	.usage = "[PATH...]",
	.summary = "Add records to the library, or bring it up to date",
	.examples = "~/games pro-games.zip\n"
		    "",
	.listed_options = "library encoding json",
	.options = index_settings,
	.max_args = G_MAXINT,
	.run = run_index,
};
