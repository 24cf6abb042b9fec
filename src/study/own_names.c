#include "study/own_names.h"

#include "base/error.h"
#include "base/files.h"
#include "base/stored.h"
#include "base/text.h"
#include "study/report.h"

#define OWN_NAMES_LIMIT_MIB 1
#define OWN_NAMES_VERSION 1
/* People edit the file, so the line with the version may be anywhere, or missing. */
#define VERSION_PREFIX "# hoshi own names "

char *own_names_path(void)
{
	return file_in_data("own-names.txt");
}

static GString *read_names(const char *path, GError **error)
{
	g_autoptr(GString) text = g_file_test(path, G_FILE_TEST_EXISTS)
					  ? file_read(path, OWN_NAMES_LIMIT_MIB, error)
					  : g_string_new(NULL);

	if (text && !g_utf8_validate_len(text->str, text->len, NULL)) {
		fail(error, "%s is not UTF-8; iconv converts it", path);
		return NULL;
	}
	return g_steal_pointer(&text);
}

static GHashTable *keys_of(const char *path, const GString *text, GError **error)
{
	g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_auto(GStrv) lines = g_strsplit_set(text->str + text_mark_length(text->str), "\r\n", -1);

	for (char **line = lines; *line; line++) {
		if (!g_str_has_prefix(*line, VERSION_PREFIX))
			g_hash_table_add(keys, report_name_key(*line));
		else if (!stored_check_number(path,
					      g_ascii_strtod(*line + strlen(VERSION_PREFIX), NULL),
					      OWN_NAMES_VERSION, error))
			return NULL;
	}
	g_hash_table_remove(keys, "");
	return g_steal_pointer(&keys);
}

GHashTable *own_names_load(GError **error)
{
	g_autofree char *path = own_names_path();
	g_autoptr(GString) text = read_names(path, error);

	return text ? keys_of(path, text, error) : NULL;
}

bool own_names_add(const char *name, GError **error)
{
	g_autofree char *path = own_names_path(), *clean = text_clean_line(name);
	g_autofree char *key = report_name_key(clean);
	g_autoptr(GString) text = read_names(path, error);
	g_autoptr(GHashTable) keys = text ? keys_of(path, text, error) : NULL;

	if (!keys)
		return false;
	if (g_hash_table_contains(keys, key))
		return true;
	if (!text->len)
		g_string_printf(text, VERSION_PREFIX "%d\n", OWN_NAMES_VERSION);
	if (!g_str_has_suffix(text->str, "\n"))
		g_string_append_c(text, '\n');
	g_string_append_printf(text, "%s\n", clean);
	return file_make_folder_for(path, error) && file_write(path, text->str, text->len, error);
}
