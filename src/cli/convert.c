/* `hoshi convert`: any record to SGF, to a diagram or to a PDF. */
#include <unistd.h>

#include "base/archives.h"
#include "base/error.h"
#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/cli.h"
#include "fronts/batch/file_messages.h"
#include "library/paths.h"
#include "paint/picture.h"
#include "paint/print.h"
#include "record/export.h"
#include "record/load.h"
#include "record/remote.h"
#include "record/sgf.h"

static bool check_format(const char *name, GError **error)
{
	return text_same(name, "sgf") || text_same(name, "txt") || text_same(name, "svg") ||
	       text_same(name, "png") || text_same(name, "pdf") ||
	       fail(error, "'%s' is not sgf, txt, svg, png or pdf", name);
}

static const struct setting convert_settings[] = {
	{ "output", "DIR", "Convert every FILE into this folder", .letter = 'o',
	  .option_only = true },
	{ "keep-folders", NULL, "With -o, make the same subfolders there", SETTING_FLAG,
	  .option_only = true },
	{ "format", "sgf|txt|svg|png|pdf", "What to write, whatever the ending",
	  .check = check_format, .option_only = true },
	{ "moves", "FROM-TO", "Number these moves in a diagram", .check = export_check_moves,
	  .option_only = true },
	{ "theme", "wood|plain|print", "The look of a picture", .check = picture_check_theme,
	  .option_only = true },
	{ "width", "N", "The width of a picture, in pixels", SETTING_INT, EXPORT_LEAST_WIDTH,
	  EXPORT_LIMIT_WIDTH, .option_only = true },
	{ "pick", "N", "Take only the Nth game of a collection", SETTING_INT, 1, G_MAXINT,
	  .option_only = true },
	{ "force", NULL, "Replace even a record that is not SGF, and keep no backup", SETTING_FLAG,
	  .option_only = true },
	{ 0 },
};

static char *chosen_ending(const struct settings *settings)
{
	g_autofree char *format = g_ascii_strdown(settings_text(settings, "format", "sgf"), -1);

	return g_strconcat(".", format, NULL);
}

static struct export_request request_of(const struct settings *settings, enum export_format format)
{
	return (struct export_request){ format, settings_option(settings, "moves"),
					settings_option(settings, "theme"),
					settings_int(settings, "width", 0) };
}

static bool choose_format(const struct settings *settings, const char *out,
			  enum export_format *format, GError **error)
{
	g_autofree char *ending = chosen_ending(settings);
	g_autofree char *name = settings_option(settings, "format") || !out
					? g_strconcat("name", ending, NULL)
					: g_strdup(out);

	if (!export_format_of(name, format, error))
		return false;
	if ((*format == EXPORT_PNG || *format == EXPORT_PDF) && g_strcmp0(out, "-") == 0 &&
	    isatty(STDOUT_FILENO))
		return fail_as(error, ERROR_USAGE, "a %s would garble the terminal; name a file",
			       *format == EXPORT_PNG ? "PNG" : "PDF");
	if (*format != EXPORT_PDF && !print_options_check_absent(settings, error))
		return false;

	struct export_request request = request_of(settings, *format);

	return export_check_request(&request, error);
}

static GString *render(const struct settings *settings, const struct record *record,
		       enum export_format format, const char **warning, GError **error)
{
	guint pick = (guint)settings_int(settings, "pick", 0);

	if (pick > record->games->len) {
		fail(error, "there is no game %u: it has %u", pick, record->games->len);
		return NULL;
	}

	struct node *node = record->games->pdata[pick ? pick - 1 : 0];

	if (format != EXPORT_SGF) {
		struct export_request request = request_of(settings, format);

		request.warning = warning;
		while (node->child)
			node = node->child;
		return export_diagram(node, &request, error);
	}
	if (!pick)
		return sgf_write(record);

	GString *text = g_string_new(NULL);

	sgf_write_game(text, node);
	return text;
}

static bool may_write(const struct settings *settings, const char *in, const char *out,
		      enum export_format format, GError **error)
{
	/* The writer refuses an archive, even by force. */
	if (settings_flag(settings, "force") || file_is_archive(out))
		return true;

	bool in_place = file_is_same(in, out);
	const char *danger =
		export_loss_in_file(out, in_place ? settings_option(settings, "encoding") : NULL);

	if (!danger && in_place && (format != EXPORT_SGF || settings_option(settings, "pick")))
		danger = "is the record itself";
	return !danger || fail(error, "%s %s; --force replaces it", out, danger);
}

/* An output that belongs to another input is never written, but may be right as it is. */
static bool check_owned(const struct settings *settings, const char *in, const char *out,
			const char *owner, const GString *text, GError **error)
{
	g_autoptr(GString) held = file_read(out, RECORD_LIMIT_MIB, NULL);
	g_autofree char *folder = g_path_get_dirname(in),
			*owners_folder = g_path_get_dirname(owner);

	if (held && g_string_equal(held, text))
		return true;
	if (file_is_same(owner, out))
		return fail(error,
			    "%s: not converted, because %s is an input too; give -o a folder "
			    "outside the inputs",
			    in, out);

	const char *advice = g_str_equal(folder, owners_folder)
				     ? "convert it alone, to another name"
			     : settings_flag(settings, "keep-folders")
				     ? "name their common folder instead"
				     : "name their common folder, and add --keep-folders";

	return fail(error, "%s: not converted, because %s holds %s; %s", in, out, owner, advice);
}

/* `owner` is NULL, or the other input that `out` belongs to. */
static bool convert(const struct settings *settings, const char *in, const char *out,
		    const char *owner, enum export_format format, GError **error)
{
	struct record *record = record_load(in, settings_option(settings, "encoding"), error);

	if (!record)
		return false;
	cli_report_warnings(in, record->warnings);

	const char *warning = NULL;
	g_autoptr(GString) text = format == EXPORT_PDF
					  ? print_record(record, settings, in, error)
					  : render(settings, record, format, &warning, error);
	bool in_place = file_is_same(in, out), incomplete = record->incomplete;
	guint64 seen = in_place ? record->fingerprint : 0;

	if (text && format != EXPORT_SGF && format != EXPORT_PDF && record->games->len > 1 &&
	    !settings_option(settings, "pick"))
		complain("%s: only the first of its %u games is drawn; --pick N takes another", in,
			 record->games->len);
	record_free(record);
	if (!text) {
		g_prefix_error(error, "%s: ", in);
		return false;
	}
	if (warning)
		complain("%s: %s", in, warning);
	if (owner ? !check_owned(settings, in, out, owner, text, error)
		  : !may_write(settings, in, out, format, error) ||
			    !cli_write(settings, out, seen, text, error))
		return false;
	if (format == EXPORT_SGF && !in_place && !settings_option(settings, "format"))
		batch_warn_of_ending(out);
	if (incomplete)
		return fail(error, "%s: not all of it could be read; the rest is converted", in);

	json_auto_t *done = json_pack("{soso}", "file", json_text(in), "output", json_text(out));

	if (settings_flag(settings, "json") && !g_str_equal(out, "-"))
		json_print(done);
	return true;
}

/*
 * `owners` maps each input, and each output so far, to the input that it belongs to. Returns the
 * path's owner, if that is another input.
 */
static const char *claim(GHashTable *owners, const char *path, const char *in)
{
	char *resolved = realpath(path, NULL);
	const char *owner = resolved ? g_hash_table_lookup(owners, resolved) : NULL;

	if (resolved && !owner)
		g_hash_table_insert(owners, resolved, (char *)in);
	else
		free(resolved);
	return owner && !file_is_same(owner, in) ? owner : NULL;
}

/* A record's path from the folder or archive that was named. An archive on it becomes a folder. */
static char *path_below(const char *record, const char *named)
{
	g_autofree char *outside = path_outside_archive(record);
	const char *below = g_file_test(named, G_FILE_TEST_IS_DIR) ? outside : record;
	size_t length = strlen(named);

	while (length && named[length - 1] == '/')
		length--;
	return g_strdup(below + length + strspn(below + length, "/"));
}

/* `named` is the argument that stands for the record. */
static char *output_of(const struct settings *settings, const char *record, const char *named)
{
	g_autofree char *local = remote_local_name(g_str_equal(record, "-") ? "stdin" : record);
	g_autofree char *base =
		settings_flag(settings, "keep-folders") && !g_str_equal(record, named)
			? path_below(record, named)
			: g_path_get_basename(local);
	g_autofree char *ending = chosen_ending(settings), *name = file_with_ending(base, ending);

	return g_build_filename(settings_option(settings, "output"), name, NULL);
}

static int convert_into(const struct settings *settings, char **paths, enum export_format format)
{
	g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
	g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
	int status = EXIT_SUCCESS;

	for (guint i = 0; paths[i]; i++) {
		g_ptr_array_add(records, cli_expand_folders(settings, (char *[]){ paths[i], NULL },
							    &status));
		for (char **in = records->pdata[i]; *in; in++)
			claim(owners, *in, *in);
	}
	for (guint i = 0; paths[i]; i++) {
		for (char **in = records->pdata[i]; *in; in++) {
			g_autofree char *out = output_of(settings, *in, paths[i]);
			g_autoptr(GError) error = NULL;

			if (file_make_folder_for(out, &error) &&
			    convert(settings, *in, out, claim(owners, out, *in), format, &error)) {
				claim(owners, out, *in);
			} else {
				batch_report_error(settings, *in, error);
				status = EXIT_FAILURE;
			}
		}
	}
	return status;
}

/* With the output inside an input, each run would copy the last one's a level deeper. */
static bool check_keep_folders(const char *output, char **paths, GError **error)
{
	if (!output)
		return fail_as(error, ERROR_USAGE, "--keep-folders needs -o DIR");

	g_autofree char *inner = path_resolve(output);

	for (char **path = paths; *path; path++) {
		g_autofree char *outer = path_resolve(*path);

		if (path_is_within(inner, outer) && !g_str_equal(inner, outer))
			return fail_as(error, ERROR_USAGE,
				       "with --keep-folders, give -o a folder outside %s", outer);
	}
	return true;
}

static bool check_no_folder(char **files, GError **error)
{
	for (char **file = files; *file; file++)
		if (!g_str_equal(*file, "-") && g_file_test(*file, G_FILE_TEST_IS_DIR))
			return fail(error, "%s is a folder; -o DIR converts from or into one",
				    *file);
	return true;
}

static int run_convert(struct settings *settings, char **files, GError **error)
{
	const char *folder = settings_option(settings, "output");
	enum export_format format;

	if (!folder && g_strv_length(files) != 2) {
		complain("usage: hoshi convert %s", convert_subcommand.usage);
		return EXIT_USAGE;
	}
	if ((settings_flag(settings, "keep-folders") &&
	     !check_keep_folders(folder, files, error)) ||
	    !choose_format(settings, folder ? NULL : files[1], &format, error))
		return EXIT_FAILURE;
	if (folder)
		return convert_into(settings, files, format);
	if (check_no_folder(files, error) &&
	    convert(settings, files[0], files[1], NULL, format, error))
		return EXIT_SUCCESS;
	batch_report_error(settings, files[0], *error);
	g_clear_error(error);
	return EXIT_FAILURE;
}

const struct subcommand convert_subcommand = {
	.name = "convert",
	.usage = "IN OUT | FILE... -o DIR",
	.summary = "Convert records to SGF, a diagram or a PDF",
	.examples = "game.gib game.sgf\n"
		    "game.sgf opening.png --moves 1-50\n"
		    "game.sgf game.pdf\n"
		    "old-games/ -o sgf/ --keep-folders",
	.listed_options = "encoding json",
	.options = convert_settings,
	.borrowed_options = print_settings,
	.min_args = 1,
	.max_args = G_MAXINT,
	.run = run_convert,
};
