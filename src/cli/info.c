/* `hoshi info`: one line about each record. */
#include <stdio.h>
#include <uv.h>

#include "base/error.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "cli/cli.h"
#include "fronts/batch/file_messages.h"
#include "record/board_text.h"
#include "record/finder.h"
#include "record/property.h"
#include "record/summary.h"

#define BATCH_FILES 1024
#define BATCH_UNPACKED_BYTES (16 << 20)
#define FILES_WORTH_A_THREAD 32
#define THREADS_MAX 4
#define USUAL_LINE_BYTES 1000

struct description {
	GString *text;
	GPtrArray *warnings;
	GError *error; /* instead of those */
};

/* Files that are read side by side, and then reported in order. */
struct info_batch {
	const struct settings *settings;
	struct found files[BATCH_FILES];
	int count, next;
	struct description descriptions[BATCH_FILES];
};

static const struct setting info_settings[] = {
	{ "all", NULL, "Describe each game of a collection", SETTING_FLAG, .option_only = true },
	{ 0 },
};

static void put_color(GString *out, const char *before, enum color color)
{
	json_put_text(out, before, color ? color_letter(color) : NULL);
}

static void add_game(GString *out, const struct node *root, const struct summary *game,
		     size_t nodes)
{
	const struct board *board = &game->end.board;
	g_autofree char *comment = node_get_text(root, "C");

	json_put_integer(out, ", \"size\": [", board->width);
	json_put_integer(out, ", ", board->height);
	json_put_text(out, "], \"black\": ", game->names[BLACK]);
	json_put_text(out, ", \"white\": ", game->names[WHITE]);
	json_put_text(out, ", \"black_rank\": ", game->ranks[BLACK]);
	json_put_text(out, ", \"white_rank\": ", game->ranks[WHITE]);
	json_put_text(out, ", \"date\": ", game->date);
	json_put_text(out, ", \"event\": ", game->event);
	json_put_text(out, ", \"rules\": ", game->rules);
	if (game->info.has_komi)
		json_put_real(out, ", \"komi\": ", game->info.komi);
	else
		json_put_text(out, ", \"komi\": ", NULL);
	json_put_integer(out, ", \"handicap\": ", game->info.handicap);
	json_put_text(out, ", \"result\": ", game->result);
	put_color(out, ", \"winner\": ", result_winner(game->result));
	json_put_integer(out, ", \"moves\": ", game->end.moves);
	json_put_integer(out, ", \"nodes\": ", (gint64)nodes);
	json_put_text(out, ", \"comment\": ", comment);
	board_write_json(g_string_append(out, ", \"board\": "), board);
	json_put_integer(out, ", \"captures\": {\"black\": ", board->captures[BLACK]);
	json_put_integer(out, ", \"white\": ", board->captures[WHITE]);
	put_color(out, "}, \"to_play\": ", game->end.to_play);
}

static void add_json(GString *out, const char *path, const struct record *record, guint index,
		     const struct summary *game)
{
	const struct node *root = record->games->pdata[index];
	size_t nodes = 0;

	for (const struct node *node = root; node;
	     node = node->child ? node->child : node_next_below(root, node))
		nodes++;
	json_put_text(out, "{\"file\": ", path);
	json_put_integer(out, ", \"games\": ", record->games->len);
	json_put_integer(out, ", \"game\": ", index + 1);
	add_game(out, root, game, nodes);
	g_string_append(out, ", \"warnings\": [");
	for (guint i = 0; index == 0 && i < record->warnings->len; i++)
		json_put_text(out, i ? ", " : "", record->warnings->pdata[i]);
	g_string_append(out, "]}\n");
}

static void add_player(GString *line, const struct summary *game, enum color color)
{
	g_string_append(line, game->names[color] ? game->names[color] : color_name(color));
	if (game->ranks[color])
		g_string_append_printf(line, " (%s)", game->ranks[color]);
}

static void add_line(GString *text, const char *path, const struct record *record, guint index,
		     const struct summary *game)
{
	const struct game_info *info = &game->info;
	g_autoptr(GString) line = g_string_new(path);

	if (record->games->len > 1)
		g_string_append_printf(line, " (game %u of %u)", index + 1, record->games->len);
	g_string_append(line, ": ");
	add_player(line, game, BLACK);
	g_string_append(line, " vs ");
	add_player(line, game, WHITE);
	g_string_append_printf(line, ", %dx%d", info->width, info->height);
	if (info->rules->game != &game_go)
		g_string_append_printf(line, " %s", info->rules->game->name);
	if (info->handicap)
		g_string_append_printf(line, ", handicap %d", info->handicap);
	if (info->has_komi)
		g_string_append_printf(line, ", komi %g", info->komi);
	g_string_append_printf(line, ", %d move%s", game->end.moves, text_plural(game->end.moves));
	if (game->result)
		g_string_append_printf(line, ", %s", game->result);
	if (game->date)
		g_string_append_printf(line, ", %s", game->date);

	g_autofree char *clean = text_clean_line(line->str);

	g_string_append_c(g_string_append(text, clean), '\n');
}

static void describe(const struct settings *settings, struct found *file, struct description *into)
{
	const char *path = file->path;
	struct record *record =
		found_load(file, settings_option(settings, "encoding"), &into->error);

	if (!record)
		return;

	guint count = settings_flag(settings, "all") ? record->games->len : 1;

	into->text = g_string_sized_new(USUAL_LINE_BYTES);
	into->warnings = g_ptr_array_ref(record->warnings);
	for (guint i = 0; i < count; i++) {
		struct summary game;

		summary_init(&game, record, i);
		(settings_flag(settings, "json") ? add_json : add_line)(into->text, path, record, i,
									&game);
		summary_clear(&game);
	}
	record_free(record);
}

static void *describe_some(void *data)
{
	struct info_batch *batch = data;

	for (int i; (i = g_atomic_int_add(&batch->next, 1)) < batch->count;)
		describe(batch->settings, &batch->files[i], &batch->descriptions[i]);
	return NULL;
}

static void describe_all(struct info_batch *batch)
{
	int workers = MIN(batch->count / FILES_WORTH_A_THREAD,
			  MIN((int)uv_available_parallelism(), THREADS_MAX) - 1);
	GThread *threads[THREADS_MAX];

	for (int i = 0; i < workers; i++)
		threads[i] = g_thread_try_new(NULL, describe_some, batch, NULL);
	describe_some(batch);
	for (int i = 0; i < workers; i++)
		if (threads[i])
			g_thread_join(threads[i]);
}

/* Frees the description. Returns whether the file was read. */
static bool report(const struct settings *settings, const char *path,
		   struct description *description)
{
	if (description->error) {
		batch_report_error(settings, path, description->error);
		g_error_free(description->error);
		return false;
	}
	cli_report_warnings(path, description->warnings);
	fputs(description->text->str, stdout);
	g_ptr_array_unref(description->warnings);
	g_string_free(description->text, TRUE);
	return true;
}

static bool fill(struct info_batch *batch, struct finder *finder)
{
	size_t unpacked = 0;

	while (batch->count < BATCH_FILES && unpacked < BATCH_UNPACKED_BYTES &&
	       finder_next(finder, &batch->files[batch->count])) {
		const GString *bytes = batch->files[batch->count++].bytes;

		unpacked += bytes ? bytes->len : 0;
	}
	return batch->count > 0;
}

static int run_info(struct settings *settings, char **paths, GError **error)
{
	struct finder *finder = finder_new(paths, FIND_RECORDS);
	bool good = true;

	for (struct info_batch batch = { settings }; fill(&batch, finder);
	     batch = (struct info_batch){ settings }) {
		describe_all(&batch);
		for (int i = 0; i < batch.count; i++) {
			good &= report(settings, batch.files[i].path, &batch.descriptions[i]);
			found_clear(&batch.files[i]);
		}
	}
	finder_free(finder);
	return good ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct subcommand info_subcommand = {
	.name = "info",
	.usage = "FILE...",
	.summary = "Describe records, one line each",
	.examples = "game.sgf\n"
		    "--json ~/games",
	.listed_options = "encoding json",
	.options = info_settings,
	.min_args = 1,
	.max_args = G_MAXINT,
	.run = run_info,
};
