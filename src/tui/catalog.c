#include "tui/catalog.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/loop.h"
#include "record/load.h"
#include "record/summary.h"

#define SLICE_SECONDS 0.02

static void entry_free(void *data)
{
	struct entry *entry = data;
	char *owned[] = { entry->path, entry->problem, entry->players[BLACK], entry->players[WHITE],
			  entry->date, entry->result,  entry->event };

	for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
		g_free(owned[i]);
	g_free(entry->stones);
	g_free(entry);
}

struct catalog *catalog_new(char **paths, const char *encoding)
{
	struct catalog *catalog = g_new0(struct catalog, 1);

	catalog->entries = g_ptr_array_new_with_free_func(entry_free);
	catalog->folders = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
	catalog->encoding = encoding;
	for (; *paths; paths++)
		g_queue_push_tail(&catalog->unread, file_expand_home(*paths));
	return catalog;
}

void catalog_free(struct catalog *catalog)
{
	g_ptr_array_unref(catalog->entries);
	g_queue_clear_full(&catalog->unread, g_free);
	g_hash_table_unref(catalog->folders);
	g_free(catalog);
}

static struct entry *add_entry(struct catalog *catalog, const char *path)
{
	struct entry *entry = g_new0(struct entry, 1);

	entry->path = g_strdup(path);
	g_ptr_array_add(catalog->entries, entry);
	return entry;
}

static char *or_empty(const char *text)
{
	return g_strdup(text ? text : "");
}

static void describe(struct entry *entry, const struct node *root)
{
	struct summary summary;
	size_t count = 0;

	summary_init(&summary, root);
	for (enum color color = BLACK; color <= WHITE; color++)
		entry->players[color] =
			g_strjoin(" ", summary.names[color], summary.ranks[color], NULL);
	entry->date = or_empty(summary.date);
	entry->result = or_empty(summary.result);
	entry->event = or_empty(summary.event);
	entry->moves = summary.end.moves;
	entry->kind = summary.info.rules->game;
	entry->width = summary.info.width;
	entry->height = summary.info.height;
	entry->stones = g_malloc((size_t)entry->width * entry->height);
	board_foreach(&summary.end.board, point)
		entry->stones[count++] = summary.end.board.at[point];
	summary_clear(&summary);
}

static void read_file(struct catalog *catalog, const char *path)
{
	g_autoptr(GError) error = NULL;
	struct record *record = record_load(path, catalog->encoding, &error);

	if (!record)
		add_entry(catalog, path)->problem = g_strdup(error->message);
	for (guint i = 0; record && i < record->games->len; i++) {
		struct entry *entry = add_entry(catalog, path);

		entry->game = (int)i + 1;
		entry->games = (int)record->games->len;
		describe(entry, record->games->pdata[i]);
	}
	record_free(record);
}

static bool is_worth_listing(const char *path)
{
	return g_file_test(path, G_FILE_TEST_IS_DIR) ||
	       (record_has_ending(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

static int compare_backwards(const void *a, const void *b)
{
	return strverscmp(*(char *const *)b, *(char *const *)a);
}

static void read_folder(struct catalog *catalog, const char *folder)
{
	char *real = realpath(folder, NULL);

	if (real && !g_hash_table_add(catalog->folders, real))
		return;

	g_autoptr(GError) error = NULL;
	g_autoptr(GDir) listing = g_dir_open(folder, 0, &error);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	const char *name;

	if (!listing)
		add_entry(catalog, folder)->problem = g_strdup(error->message);
	while (listing && (name = g_dir_read_name(listing))) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (*name != '.' && is_worth_listing(path))
			g_ptr_array_add(paths, g_steal_pointer(&path));
	}
	g_ptr_array_sort(paths, compare_backwards);
	for (guint i = 0; i < paths->len; i++)
		g_queue_push_head(&catalog->unread, paths->pdata[i]);
}

bool catalog_read_some(struct catalog *catalog)
{
	double until = loop_seconds() + SLICE_SECONDS;

	while (catalog->unread.length > 0 && loop_seconds() < until) {
		g_autofree char *path = g_queue_pop_head(&catalog->unread);

		if (g_file_test(path, G_FILE_TEST_IS_DIR))
			read_folder(catalog, path);
		else
			read_file(catalog, path);
	}
	return catalog->unread.length > 0;
}

static bool has(const char *text, const char *folded)
{
	g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
	g_autofree char *haystack = g_utf8_casefold(valid, -1);

	return strstr(haystack, folded) != NULL;
}

static bool matches_word(const struct entry *entry, const char *word)
{
	const struct {
		const char *prefix, *text;
	} fields[] = {
		{ "player:", entry->players[BLACK] },
		{ "player:", entry->players[WHITE] },
		{ "black:", entry->players[BLACK] },
		{ "white:", entry->players[WHITE] },
		{ "date:", entry->date },
		{ "result:", entry->result },
		{ "event:", entry->event },
		{ "file:", entry->path },
	};
	g_autofree char *valid = g_utf8_make_valid(word, -1);
	g_autofree char *folded = g_utf8_casefold(valid, -1);

	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
		if (has(fields[i].text, folded + (g_str_has_prefix(folded, fields[i].prefix)
							  ? strlen(fields[i].prefix)
							  : 0)))
			return true;
	return false;
}

bool entry_matches(const struct entry *entry, char **words)
{
	while (*words && matches_word(entry, *words))
		words++;
	return !*words;
}

void entry_board(const struct entry *entry, struct board *board)
{
	size_t count = 0;

	board_init(board, entry->width, entry->height);
	board_foreach(board, point)
		board_set(board, point, entry->stones[count++]);
}
