#include "base/stored.h"

#include "base/error.h"
#include "base/json.h"

bool stored_check_number(const char *path, double found, int known, GError **error)
{
	return found <= known ||
	       fail(error, "%s is from a later Hoshi; use that release, or remove the file", path);
}

bool stored_check_version(const char *path, int known, GError **error)
{
	json_auto_t *stored = json_load_file(path, 0, NULL);

	return stored_check_number(path, json_number_at(stored, "version"), known, error);
}
