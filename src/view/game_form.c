#include "view/game_form.h"

#include "base/config_file.h"
#include "base/files.h"
#include "base/json.h"
#include "base/stored.h"
#include "base/text.h"
#include "engine/spec.h"
#include "session/setup.h"

#define LAST_CHOICES_FILE "new-game"
#define LAST_CHOICES_VERSION 1
#define USUAL_RANKS "15k 14k 13k 12k 11k 10k 9k 8k 7k 6k 5k 4k 3k 2k 1k 1d 2d 3d"
/* Beside the ranks stand only the levels that look at fewer moves, and those that search. */
#define KATAGO_LEVELS "1 2 " USUAL_RANKS " 8 9 10"
#define HUMAN_STYLE_LEVELS "1 20k 19k 18k 17k 16k " USUAL_RANKS " 4d 5d 6d 7d 8d 9d 10"

const struct form_field form_fields[FORM_FIELDS] = {
	{ "Game", "game", "go gomoku renju", "go gomoku renju" },
	{ "Board", "size", "9 13 19 5 7", "15 19 20 13" },
	{ "Black", "black", "human katago gnugo", "human builtin" },
	{ "White", "white", "katago gnugo human", "builtin human" },
	{ "Level", "level", "1 2 3 4 5 6 7 8 9 10", "1 2 3 4 5 6 7 8 9 10" },
	{ "Handicap", "handicap", "0 2 3 4 5 6 7 8 9" },
	{ "Komi", "komi", SETTING_AUTOMATIC " 0 0.5 5.5 6.5 7 7.5" },
	{ "Rules", "rules", "japanese chinese korean aga new-zealand tromp-taylor chinese-ogs ing",
	  "freestyle standard" },
	{ "Time", "time", "none 5m+10s 10m+5x30s 20m+25/5m 30m 60m", "none 3m+2s 5m+10s 10m 30m" },
	{ "Opening", "opening", NULL, "none swap2 taraguchi10 soosyrv8" },
};

static bool is_installed(const char *who, const struct settings *settings)
{
	struct engine_spec *spec = engine_spec_parse_advisor(who, settings, NULL);
	bool installed = spec != NULL;

	engine_spec_free(spec);
	return installed || g_str_equal(who, "human");
}

bool form_is_player(int field)
{
	return field == FORM_BLACK || field == FORM_WHITE;
}

bool form_takes_level(const char *who)
{
	return !g_str_equal(who, "human") && !strpbrk(who, ":,");
}

bool form_has_player(const struct game_form *form, const char *who)
{
	return text_same(form->values[FORM_BLACK], who) || text_same(form->values[FORM_WHITE], who);
}

static void add_configured_engines(GPtrArray *choices, const struct settings *settings)
{
	for (guint i = 0; i < settings->config->len; i++) {
		const char *section = ((struct config_entry *)settings->config->pdata[i])->section;

		if (g_str_has_prefix(section, "engine ") &&
		    !g_ptr_array_find_with_equal_func(choices, strchr(section, ' ') + 1,
						      g_str_equal, NULL))
			g_ptr_array_add(choices, g_strdup(strchr(section, ' ') + 1));
	}
}

GPtrArray *form_choices(const struct game_form *form, int field, const struct settings *settings)
{
	const char *game = form->values[FORM_GAME];
	const char *list =
		!game || text_same(game, "go") ? form_fields[field].go : form_fields[field].five;

	if (field == FORM_LEVEL && form_has_player(form, "katago"))
		list = form->has_human_network ? HUMAN_STYLE_LEVELS : KATAGO_LEVELS;

	g_auto(GStrv) words =
		text_words(list && !(field == FORM_RULES && text_same(game, "renju")) ? list : "");
	GPtrArray *choices = g_ptr_array_new_with_free_func(g_free);

	for (char **word = words; *word; word++)
		if (!form_is_player(field) || is_installed(*word, settings))
			g_ptr_array_add(choices, g_strdup(*word));
	if (form_is_player(field))
		add_configured_engines(choices, settings);
	return choices;
}

static const char *remembered(const GPtrArray *entries, const char *option)
{
	for (guint i = 0; entries && i < entries->len; i++) {
		const struct config_entry *entry = entries->pdata[i];

		if (g_str_equal(entry->name, option))
			return entry->value;
	}
	return NULL;
}

/* Release 0.1.0 wrote no version. */
static bool check_version(const char *path, const GPtrArray *entries, GError **error)
{
	const char *version = remembered(entries, "version");

	return !version || stored_check_number(path, g_ascii_strtod(version, NULL),
					       LAST_CHOICES_VERSION, error);
}

/* An option beats the last game's choice, which beats the config, which beats a first game's. */
static void fill_field(struct game_form *form, int field, const struct settings *settings,
		       const GPtrArray *last)
{
	g_autoptr(GPtrArray) choices = form_choices(form, field, settings);
	const struct setting *setting = setting_find(
		field == FORM_LEVEL ? engine_settings : game_settings, form_fields[field].option);
	const char *value = remembered(last, setting->name);

	if (value && !g_str_equal(value, SETTING_AUTOMATIC) &&
	    !(form_is_player(field) ? is_installed(value, settings)
				    : setting_check(setting, value, NULL)))
		value = NULL;
	if (!value || settings_option(settings, setting->name))
		value = settings_text(settings, setting->name, NULL);
	if (field == FORM_OPENING && !settings_option(settings, "opening") &&
	    settings_flag(settings, "swap2") && (!value || settings_option(settings, "swap2")))
		value = opening_rule_names[OPENING_SWAP2];
	if (choices->len)
		form->values[field] = g_intern_string(value ? value : choices->pdata[0]);
}

void form_fill(struct game_form *form, const struct settings *settings)
{
	g_autofree char *path = file_in_state(LAST_CHOICES_FILE);
	g_autoptr(GPtrArray) entries = config_read(path, NULL);
	const GPtrArray *last = check_version(path, entries, NULL) ? entries : NULL;
	const char *name = settings_option(settings, "rules");
	const struct rules *rules = name ? rules_find(name) : NULL;
	struct engine_spec *spec = engine_spec_parse("katago,level=1d", settings, NULL);

	*form = (struct game_form){ .lacks_katago = !is_installed("katago", settings),
				    .has_human_network = spec && spec->human_model };
	engine_spec_free(spec);
	fill_field(form, FORM_GAME, settings, last);
	if (rules && rules->game != rules_for_game(form->values[FORM_GAME])->game)
		form->values[FORM_GAME] = rules->five == FIVE_RENJU ? "renju" : rules->game->name;
	for (int field = FORM_GAME + 1; field < FORM_FIELDS; field++)
		fill_field(form, field, settings,
			   text_same(remembered(last, "game"), form->values[FORM_GAME]) ? last
											: NULL);
}

bool form_remember(const struct game_form *form, GError **error)
{
	g_autofree char *path = file_in_state(LAST_CHOICES_FILE);
	g_autoptr(GPtrArray) entries = config_read(path, NULL);
	g_autoptr(GString) text = g_string_new("version = " G_STRINGIFY(LAST_CHOICES_VERSION) "\n");

	if (!check_version(path, entries, error))
		return false;
	for (int field = 0; field < FORM_FIELDS; field++)
		if (form->values[field])
			g_string_append_printf(text, "%s = %s\n", form_fields[field].option,
					       form->values[field]);
	if (file_make_folder_for(path, NULL))
		file_write(path, text->str, text->len, NULL);
	return true;
}

static char *level_title(const struct game_form *form)
{
	const char *value = form->values[FORM_LEVEL];
	int level = level_nearest(value), number;
	bool is_rank = !text_to_int(value, 1, LEVEL_MAX, &number);

	if (is_rank && form_has_player(form, "katago"))
		return g_strconcat(form->has_human_network ? "" : "about ", value, NULL);
	if (is_rank && (form_has_player(form, "gnugo") || form_has_player(form, "builtin")))
		return g_strdup_printf("%d (nearest to %s)", level, value);
	if (!is_rank && level == LEVEL_MAX)
		return g_strdup("10 (full strength)");
	if (!is_rank && level == 1)
		return g_strdup(form_has_player(form, "gnugo") ? "1 (its weakest)"
							       : "1 (for beginners)");
	return g_strdup(value);
}

char *form_value_title(const struct game_form *form, int field, const struct game_info *info)
{
	static const char *const titles[][2] = {
		{ "human", "You" },     { "katago", "KataGo" }, { "gnugo", "GNU Go" },
		{ "builtin", "Hoshi" }, { "go", "Go" },         { "gomoku", "Gomoku" },
		{ "renju", "Renju" },
	};
	const char *value = form->values[field];

	for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
		if (text_same(value, titles[i][0]))
			return g_strdup(titles[i][1]);
	if (field == FORM_SIZE && info)
		return g_strdup_printf("%dx%d", info->width, info->height);
	if (field == FORM_KOMI && g_str_equal(value, SETTING_AUTOMATIC))
		return info ? g_strdup_printf("%g (usual)", info->komi) : g_strdup("usual");
	if (field == FORM_OPENING && opening_rule_find(value) < OPENING_RULES)
		return g_strdup(opening_rule_titles[opening_rule_find(value)]);
	if (field == FORM_LEVEL)
		return level_title(form);
	if (field == FORM_RULES && (info || rules_find(value)))
		return g_strdup((info ? info->rules : rules_find(value))->title);
	return g_strdup(value);
}

static json_t *choices_json(struct game_form form, int field, const struct settings *settings)
{
	g_autoptr(GPtrArray) choices = form_choices(&form, field, settings);
	json_t *list = json_array();

	for (guint i = 0; i < choices->len; i++) {
		form.values[field] = choices->pdata[i];

		g_autofree char *title = form_value_title(&form, field, NULL);
		json_t *choice = json_pack("{so so}", "value", json_text(form.values[field]),
					   "title", json_text(title));

		if (form_is_player(field) && form_takes_level(form.values[field]))
			json_object_set_new(choice, "levels",
					    choices_json(form, FORM_LEVEL, settings));
		json_array_append_new(list, choice);
	}
	return list;
}

/* Of a player it keeps only the name and the level, since the rest may be a path or a password. */
static void set_value(json_t *values, int field, const char *value)
{
	const char *option = form_fields[field].option;

	if (!value || !*value || (form_is_player(field) && strchr(value, ':')))
		return;

	g_auto(GStrv) parts = g_strsplit(value, ",", form_is_player(field) ? -1 : 1);
	g_autofree char *level = g_strconcat(option, "-level", NULL);

	json_object_set_new(values, option, json_text(parts[0]));
	for (char **part = parts + 1; *part; part++)
		if (g_str_has_prefix(*part, "level="))
			json_object_set_new(values, level, json_text(strchr(*part, '=') + 1));
}

/* Without settings, it leaves out the players. */
static json_t *games_json(struct game_form form, const struct settings *settings)
{
	json_t *games = choices_json(form, FORM_GAME, settings), *game;
	size_t index;

	form.values[FORM_BLACK] = form.values[FORM_WHITE] = NULL;
	json_array_foreach(games, index, game) {
		json_t *choices = json_object();

		form.values[FORM_GAME] = json_string_value(json_object_get(game, "value"));
		for (int field = FORM_GAME + 1; field < FORM_FIELDS; field++)
			if (field != FORM_LEVEL && (settings || !form_is_player(field)))
				json_object_set_new(choices, form_fields[field].option,
						    choices_json(form, field, settings));
		json_object_set_new(game, "choices", choices);
	}
	return games;
}

json_t *form_terms_json(void)
{
	return games_json((struct game_form){ 0 }, NULL);
}

json_t *form_json(const struct session *session)
{
	const struct settings *settings = session->chosen ? session->chosen : session->settings;
	json_t *usual = json_object(), *given = json_object();
	struct game_form form;

	form_fill(&form, settings);
	for (int field = 0; field < FORM_FIELDS; field++) {
		set_value(usual, field, form.values[field]);
		set_value(given, field, settings_option(settings, form_fields[field].option));
	}
	for (const struct person_option *person = person_options; person->name; person++)
		if (settings_option(settings, person->name))
			json_object_set_new(given, person->name,
					    json_text(settings_option(settings, person->name)));

	return json_pack("{so so so}", "games", games_json(form, settings), "usual", usual, "given",
			 given);
}
