#include "base/settings.h"

#include "base/error.h"
#include "base/text.h"

struct settings *settings_new(void)
{
	struct settings *settings = g_new0(struct settings, 1);

	settings->options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	settings->defaults = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	settings->config = g_ptr_array_new();
	return settings;
}

static void copy_entry(void *name, void *value, void *table)
{
	g_hash_table_insert(table, g_strdup(name), g_strdup(value));
}

struct settings *settings_copy(const struct settings *settings)
{
	struct settings *copy = settings_new();

	g_hash_table_foreach(settings->options, copy_entry, copy->options);
	g_hash_table_foreach(settings->defaults, copy_entry, copy->defaults);
	g_ptr_array_unref(copy->config);
	copy->config = g_ptr_array_ref(settings->config);
	return copy;
}

void settings_free(struct settings *settings)
{
	g_hash_table_unref(settings->options);
	g_hash_table_unref(settings->defaults);
	g_ptr_array_unref(settings->config);
	g_free(settings->warning);
	g_free(settings);
}

const struct setting *setting_find(const struct setting *table, const char *name)
{
	g_autofree char *dashed = g_strdelimit(g_strdup(name), "_ ", '-');

	for (; table->name; table++)
		if (text_same(table->name, dashed))
			return table;
	return NULL;
}

bool setting_check(const struct setting *setting, const char *value, GError **error)
{
	bool flag;
	int whole;
	double number;

	if (setting->type == SETTING_FLAG && !text_to_bool(value, &flag))
		return fail(error, "'%s' is neither yes nor no", value);
	if (setting->type == SETTING_INT &&
	    !text_to_int(value, (long)setting->min, (long)setting->max, &whole))
		return fail(error, "'%s' is not a whole number from %.0f to %.0f", value,
			    setting->min, setting->max);
	if (setting->type == SETTING_NUMBER &&
	    !text_to_double(value, setting->min, setting->max, &number))
		return fail(error, "'%s' is not a number from %g to %g", value, setting->min,
			    setting->max);
	return !setting->check || setting->check(value, error);
}

void settings_set(struct settings *settings, const char *name, const char *value)
{
	if (value)
		g_hash_table_insert(settings->options, g_strdup(name), g_strdup(value));
	else
		g_hash_table_remove(settings->options, name);
}

const char *settings_option(const struct settings *settings, const char *name)
{
	return g_hash_table_lookup(settings->options, name);
}

const char *settings_text(const struct settings *settings, const char *name, const char *fallback)
{
	const char *value = settings_option(settings, name);

	if (!value)
		value = g_hash_table_lookup(settings->defaults, name);
	return value ? value : fallback;
}

int settings_int(const struct settings *settings, const char *name, int fallback)
{
	text_to_int(settings_text(settings, name, NULL), G_MININT, G_MAXINT, &fallback);
	return fallback;
}

double settings_number(const struct settings *settings, const char *name, double fallback)
{
	text_to_double(settings_text(settings, name, NULL), -G_MAXDOUBLE, G_MAXDOUBLE, &fallback);
	return fallback;
}

bool settings_flag(const struct settings *settings, const char *name)
{
	bool value = false;

	text_to_bool(settings_text(settings, name, NULL), &value);
	return value;
}
