/* What a new-game dialog offers. Each field is an option of the command line, and is remembered. */
#pragma once

#include <jansson.h>

#include "session/session.h"

enum {
	FORM_GAME,
	FORM_SIZE,
	FORM_BLACK,
	FORM_WHITE,
	FORM_LEVEL,
	FORM_HANDICAP,
	FORM_KOMI,
	FORM_RULES,
	FORM_TIME,
	FORM_OPENING,
	FORM_FIELDS,
};

extern const struct form_field {
	const char *label, *option;
	const char *go, *five; /* the choices, with a first game's in front; NULL hides it */
} form_fields[FORM_FIELDS];

struct game_form {
	const char *values[FORM_FIELDS]; /* static or interned; NULL for a hidden field */
	bool lacks_katago, has_human_network;
};

void form_fill(struct game_form *form, const struct settings *settings);
/*
 * Keeps its values for the next form_fill(), in this run or another. A later release's file of
 * choices is neither read nor replaced, and only that is a failure.
 */
bool form_remember(const struct game_form *form, GError **error);
/* The values on offer for a field, given the game and the players. Engines are those installed. */
GPtrArray *form_choices(const struct game_form *form, int field, const struct settings *settings);
/* `info` is the game that the form describes, or NULL. The caller frees the title. */
char *form_value_title(const struct game_form *form, int field, const struct game_info *info);

bool form_is_player(int field);
bool form_has_player(const struct game_form *form, const char *who);
bool form_takes_level(const char *who);

/*
 * The "games", each with its "choices" by option. A game or a choice has a "value" and a "title",
 * and an engine has its "levels" too. "given" has the values that were chosen in this session, and
 * "usual" those to begin with otherwise.
 */
json_t *form_json(const struct session *session);
/* Those "games" with no players, for a room. */
json_t *form_terms_json(void);
