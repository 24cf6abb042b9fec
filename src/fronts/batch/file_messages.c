#include "fronts/batch/file_messages.h"

#include "base/error.h"
#include "base/json.h"
#include "record/export.h"

void batch_warn_of_ending(const char *path)
{
	g_autofree char *note = export_describe_ending(path);

	if (note)
		complain("%s", note);
}

void batch_report_error(const struct settings *settings, const char *path, const GError *error)
{
	json_auto_t *object =
		json_pack("{soso}", "file", json_text(path), "error", json_text(error->message));

	if (settings_flag(settings, "json"))
		json_print(object);
	complain("%s", error->message);
}
