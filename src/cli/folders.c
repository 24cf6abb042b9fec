/* Folders among the arguments, which stand for the records in them. */
#include <string.h>

#include "base/error.h"
#include "cli/cli.h"
#include "record/load.h"

static int by_version(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* Hidden files are left out, and so are links to folders, which may lead in a circle. */
static bool add_records(GPtrArray *records, const char *folder, GError **error)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	for (const char *name; listing && (name = g_dir_read_name(listing));)
		if (*name != '.')
			g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
	g_ptr_array_sort(paths, by_version);
	for (guint i = 0; i < paths->len; i++) {
		const char *path = paths->pdata[i];

		if (record_has_ending(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
			g_ptr_array_add(records, g_strdup(path));
		else if (g_file_test(path, G_FILE_TEST_IS_DIR) &&
			 !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
			 !add_records(records, path, error))
			return false;
	}
	return listing != NULL;
}

char **cli_expand_folders(char **paths, GError **error)
{
	g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func(g_free);

	for (; *paths; paths++) {
		guint before = records->len;

		/* Asking the disk about every record would slow a long list down. */
		if (record_has_ending(*paths) || g_str_equal(*paths, "-") ||
		    !g_file_test(*paths, G_FILE_TEST_IS_DIR))
			g_ptr_array_add(records, g_strdup(*paths));
		else if (!add_records(records, *paths, error))
			return NULL;
		if (records->len == before) {
			fail(error, "%s: the folder holds no records", *paths);
			return NULL;
		}
	}
	g_ptr_array_add(records, NULL);
	return (char **)g_ptr_array_free(g_steal_pointer(&records), FALSE);
}
