/* `hoshi scan`: the position in each photograph, as text, JSON or SGF. */
#include <math.h>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/cli.h"
#include "fronts/batch/file_messages.h"
#include "paint/picture.h"
#include "paint/print.h"
#include "realboard/camera/hints.h"
#include "realboard/camera/photo.h"
#include "record/board_text.h"
#include "record/export.h"
#include "record/sgf.h"
#include "rules/notation.h"

#define OVERLAY_CELL 40 /* pixels */

static const struct setting scan_settings[] = {
	{ "output", "OUT.sgf", "Write the positions as SGF, or one as a .txt or .svg diagram",
	  .letter = 'o', .option_only = true },
	{ "overlay", "OUT.png", "Draw what was seen on the straightened board",
	  .option_only = true },
	{ "force", NULL, "Replace what the outputs hold, and keep no backup", SETTING_FLAG,
	  .option_only = true },
	{ "all-boards", NULL, "Read every board in the picture", SETTING_FLAG,
	  .option_only = true },
	HINT_SETTINGS,
	{ 0 },
};

static void print_json(const struct photo *photo, const char *path)
{
	const struct board *board = &photo->board;
	json_t *corners = json_array(), *doubtful = json_array();

	for (const struct picture_point *at = photo->reading.corners;
	     at < photo->reading.corners + 4; at++)
		json_array_append_new(
			corners, json_pack("[ff]", round(at->x * 10) / 10, round(at->y * 10) / 10));
	board_foreach(board, point)
		if (photo->doubtful[point])
			json_array_append_new(
				doubtful,
				json_string(point_name(photo->rules->game, board, point).text));

	json_auto_t *object =
		json_pack("{sososososo sb}", "file", json_text(path), "size",
			  board_size_to_json(board), "board", board_to_json(board), "corners",
			  corners, "doubtful", doubtful, "grid_doubtful", photo->grid_doubtful);

	if (photo->number)
		json_object_set_new(object, "board_number", json_integer(photo->number));
	json_print(object);
}

static void print_text(const struct photo *photo, const char *title, const char *doubts)
{
	g_autoptr(GString) board = g_string_new(NULL);
	g_autofree char *clean = title ? text_clean_line(title) : NULL;

	board_write_text(board, photo->rules->game, &photo->board, NULL, POINT_NONE);
	if (title)
		printf("%s:\n%s%s\n", clean, board->str, doubts);
	else
		printf("%s%s", board->str, doubts);
}

static bool write_overlay(struct scanner *scanner, GError **error)
{
	const char *path = settings_option(scanner->settings, "overlay");
	struct picture picture;

	if (!path)
		return true;
	if (!scanner->module->straighten(scanner->vision, OVERLAY_CELL, true, &picture))
		return fail(error, "%s: the board could not be drawn", path);

	g_autoptr(GBytes) png = scanner->module->to_png(&picture);
	g_autoptr(GString) bytes =
		g_string_new_len(g_bytes_get_data(png, NULL), (gssize)g_bytes_get_size(png));

	g_free(picture.rgb);
	return cli_write(scanner->settings, path, 0, bytes, error);
}

static void report_board(const struct settings *settings, const struct photo *photo,
			 const char *path, bool titled, struct record *record)
{
	bool numbered = settings_flag(settings, "all-boards");
	g_autofree char *title =
		numbered ? g_strdup_printf("%s, board %d", path, photo->number) : g_strdup(path);
	g_autofree char *doubts = photo_describe_doubts(photo);

	if (record)
		photo_add_game(photo, path, record);
	if (settings_flag(settings, "json"))
		print_json(photo, path);
	else if (!record)
		print_text(photo, titled || numbered ? title : NULL, doubts);
	else if (*doubts) /* the board itself goes to the file */
		complain("%s: %s", title, g_strchomp(doubts));
}

static bool scan_one(struct scanner *scanner, const char *path, bool titled, struct record *record)
{
	const struct settings *settings = scanner->settings;
	bool all = settings_flag(settings, "all-boards");
	g_autoptr(GError) error = NULL;
	struct photo photo;

	if (!scanner_read(scanner, path, &photo, &error) || !write_overlay(scanner, &error)) {
		batch_report_error(settings, path, error);
		return false;
	}
	report_board(settings, &photo, path, titled, record);
	for (int number = 2; all && number <= scanner->count; number++) {
		scanner_select(scanner, number, &photo);
		report_board(settings, &photo, path, titled, record);
	}
	if (all && scanner->is_full)
		complain("%s: only the first %d boards are read, which is the limit", path,
			 MOST_BOARDS);
	return true;
}

/* `hoshi scan -o *.jpg` and `--overlay a.png a.png` must not cost a photograph. */
static bool check_outputs(const struct settings *settings, char **paths, enum export_format *format,
			  GError **error)
{
	const char *output = settings_option(settings, "output");
	const char *overlay = settings_option(settings, "overlay");

	if (output && photo_is_picture(output))
		return fail_as(error, ERROR_USAGE, "-o writes SGF, and %s names a picture", output);
	if (output && !export_format_of(output, format, error))
		return false;
	if (*format != EXPORT_SGF && paths[1])
		return fail_as(error, ERROR_USAGE, "a diagram takes one photograph at a time");
	if ((overlay || *format != EXPORT_SGF) && settings_flag(settings, "all-boards"))
		return fail_as(error, ERROR_USAGE, "%s shows one board; --board N picks it",
			       overlay ? "--overlay" : "a diagram");
	if (overlay && !file_has_ending(overlay, ".png"))
		return fail_as(error, ERROR_USAGE, "--overlay writes a PNG, not %s", overlay);
	if (overlay && paths[1])
		return fail_as(error, ERROR_USAGE, "--overlay takes one photograph at a time");
	if (overlay && file_is_same(overlay, paths[0]))
		return fail_as(error, ERROR_USAGE, "--overlay would replace the photograph");
	return true;
}

static int run_scan(struct settings *settings, char **paths, GError **error)
{
	const char *output = settings_option(settings, "output");
	struct scanner scanner;
	enum export_format format = EXPORT_SGF;
	int status = EXIT_SUCCESS;

	if (!check_outputs(settings, paths, &format, error) ||
	    !scanner_open(&scanner, settings, error))
		return EXIT_FAILURE;

	struct record *record = record_new();

	for (char **path = paths; *path; path++)
		if (!scan_one(&scanner, *path, paths[1] != NULL, output ? record : NULL))
			status = EXIT_FAILURE;
	if (record->games->len) {
		g_autoptr(GString) text =
			format == EXPORT_SGF ? sgf_write(record)
			: format == EXPORT_PDF
				? print_record(record, settings, output, error)
				: export_diagram(record->games->pdata[0],
						 &(struct export_request){ format }, error);

		if (format == EXPORT_SGF)
			batch_warn_of_ending(output);
		if (text)
			cli_write(settings, output, 0, text, error);
	}
	record_free(record);
	scanner_close(&scanner);
	return status;
}

const struct subcommand scan_subcommand = {
	.name = "scan",
	.usage = "PHOTO... [-o OUT.sgf]",
	.summary = "Read the position in a photograph of a board",
	.examples = "photo.jpg\n"
		    "photo.jpg -o position.sgf",
	.listed_options = "size rules game json",
	.options = scan_settings,
	.min_args = 1,
	.max_args = G_MAXINT,
	.run = run_scan,
};
