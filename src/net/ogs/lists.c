/*
 * OGS describes a game in two forms and a challenge in three. Each becomes one entry, an object
 * with the fields of `struct online_entry`, so that later events can change the lists.
 */
#include "base/text.h"
#include "net/ogs/client.h"
#include "net/ogs/terms.h"
#include "record/ogs.h"

#define GAMES_TO_WATCH 100
#define MOST_INVITATIONS 100
#define PUBLISH_SECONDS 0.2
#define SEEK_SECONDS 3 /* OGS may send nothing if there is no open challenge */
#define MOST_LIVE_SECONDS_A_MOVE 3600

static const char *const name_keys[] = { "challenger", "black", "white" };
static const char *const rank_keys[] = { "challenger_rank", "black_rank", "white_rank" };

static void publish(struct ogs *ogs, enum online_list list)
{
	g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct online_entry));
	const char *id;
	json_t *kept;

	json_object_foreach(ogs->lists[list], id, kept) {
		struct online_entry entry = {
			id,
			.width = ogs_count_at(kept, "width"),
			.height = ogs_count_at(kept, "height"),
			.handicap = ogs_count_at(kept, "handicap"),
			.moves = ogs_count_at(kept, "moves"),
			.color = (enum color)ogs_count_at(kept, "color"),
			.is_users_turn = json_flag_at(kept, "turn"),
			.is_ranked = json_flag_at(kept, "ranked"),
			.time = json_text_at(kept, "time"),
		};

		for (enum color color = EMPTY; color <= WHITE; color++) {
			entry.names[color] = json_text_at(kept, name_keys[color]);
			entry.ranks[color] = json_text_at(kept, rank_keys[color]);
		}
		g_array_append_val(entries, entry);
	}
	ogs->has_changed[list] = false;
	online_take_list(ogs->online, list, (void *)entries->data, entries->len);
}

void ogs_lists_publish(void *data)
{
	struct ogs *ogs = data;

	for (enum online_list list = 0; list < ONLINE_LISTS; list++)
		if (ogs->has_changed[list])
			publish(ogs, list);
}

/* Takes over the entry. NULL removes one. */
static void put(struct ogs *ogs, enum online_list list, json_int_t id, json_t *entry)
{
	json_t *entries = ogs->lists[list];
	struct word key = ogs_id_name(id);
	/* One too many, so that the lobby says that some are left out. */
	bool has_room = json_object_size(entries) <= ONLINE_MOST_ENTRIES;

	if (!entry)
		json_object_del(entries, key.text);
	else if (id && (has_room || json_object_get(entries, key.text)))
		json_object_set(entries, key.text, entry);
	json_decref(entry);
	ogs->has_changed[list] = entries != NULL;
	if (!timer_is_running(ogs->publish))
		timer_start(ogs->publish, PUBLISH_SECONDS);
}

/* The socket's news can overtake a list that is on its way from the site, and is newer than it. */
static void keep_news(struct ogs *ogs, enum online_list list, json_int_t id, json_t *entry)
{
	if (ogs->news[list] && json_object_size(ogs->news[list]) <= ONLINE_MOST_ENTRIES)
		json_object_set(ogs->news[list], ogs_id_name(id).text, entry ? entry : json_null());
}

static void put_news(struct ogs *ogs, enum online_list list, json_int_t id, json_t *entry)
{
	keep_news(ogs, list, id, entry);
	put(ogs, list, id, entry);
}

static void apply_news(struct ogs *ogs, enum online_list list)
{
	json_auto_t *news = g_steal_pointer(&ogs->news[list]);
	const char *id;
	json_t *entry;

	json_object_foreach(news, id, entry) {
		json_object_update_missing(entry, json_object_get(ogs->lists[list], id));
		put(ogs, list, g_ascii_strtoll(id, NULL, 10),
		    json_is_null(entry) ? NULL : json_incref(entry));
	}
}

static void call_for_list(struct ogs *ogs, enum online_list list, const char *path,
			  ogs_reply_fn *take_reply)
{
	json_decref(ogs->news[list]);
	ogs->news[list] = json_object();
	ogs_call(ogs, NULL, path, NULL, take_reply);
}

void ogs_lists_remove(struct ogs *ogs, enum online_list list, json_int_t id)
{
	if (!json_object_get(ogs->lists[list], ogs_id_name(id).text))
		return;
	put(ogs, list, id, NULL);
	publish(ogs, list);
}

/* Returns the old one. */
static json_t *begin_list(struct ogs *ogs, enum online_list list)
{
	json_t *old = ogs->lists[list];

	ogs->lists[list] = json_object();
	return old;
}

static void end_list(struct ogs *ogs, enum online_list list)
{
	publish(ogs, list);
	ogs_finish(ogs);
}

/* Entries. */

static void set_text(json_t *entry, const char *key, const char *text)
{
	g_autofree char *bounded = text ? text_excerpt(text) : NULL;

	json_object_set_new(entry, key, json_text(bounded));
}

static void set_player(json_t *entry, enum color color, const json_t *player)
{
	g_autofree char *rank = ogs_rank(player);

	set_text(entry, name_keys[color], json_text_at(player, "username"));
	set_text(entry, rank_keys[color], rank);
}

static void set_time(json_t *entry, const json_t *control)
{
	struct time_control time = ogs_time_control(control);
	g_autofree char *name = ogs_time_name(&time);

	set_text(entry, "time", name);
}

static json_t *entry_new(const json_t *game, enum color color)
{
	return json_pack("{sisisisbsi}", "width", ogs_count_at(game, "width"), "height",
			 ogs_count_at(game, "height"), "handicap", ogs_count_at(game, "handicap"),
			 "ranked", json_flag_at(game, "ranked"), "color", color);
}

/* `players` has "black" and "white". */
static json_t *game_entry(const struct ogs *ogs, const json_t *game, const json_t *players,
			  int moves, bool is_users_turn)
{
	json_t *entry = entry_new(game, ogs_color_of(game, players, ogs->user));

	for (enum color color = BLACK; color <= WHITE; color++)
		set_player(entry, color, json_object_get(players, ogs_color_name(color)));
	json_object_update_new(entry, json_pack("{sisb}", "moves", moves, "turn", is_users_turn));
	return entry;
}

static const json_t *user_among(const struct ogs *ogs, const json_t *game, const json_t *players)
{
	return json_object_get(players, ogs_color_name(ogs_color_of(game, players, ogs->user)));
}

/* From `gamedata`. A count waits for whoever has not accepted it. */
static json_t *overview_entry(const struct ogs *ogs, const json_t *game)
{
	const json_t *players = json_object_get(game, "players");
	const char *accepted = json_text_at(user_among(ogs, game, players), "accepted_stones");
	const char *removed = json_text_at(game, "removed");
	bool is_users_turn =
		text_same(json_text_at(game, "phase"), "stone removal")
			? !text_same(accepted, removed ? removed : "")
			: ogs_id_at(json_object_get(game, "clock"), "current_player") == ogs->user;
	json_t *entry =
		game_entry(ogs, game, players, (int)json_array_size(json_object_get(game, "moves")),
			   is_users_turn);
	struct time_control time = ogs_time_control(json_object_get(game, "time_control"));

	set_time(entry, json_object_get(game, "time_control"));
	json_object_set_new(entry, "live",
			    json_boolean(!ogs_is_correspondence(&time, ogs_count_at(game, "width"),
								ogs_count_at(game, "height"))));
	return entry;
}

/* From a `GameListEntry`, which has only the average time for a move. */
static json_t *listed_entry(const struct ogs *ogs, const json_t *game)
{
	bool is_users_turn = text_same(json_text_at(game, "phase"), "stone removal")
				     ? !json_flag_at(user_among(ogs, game, game), "accepted")
				     : ogs_id_at(game, "player_to_move") == ogs->user;
	json_t *entry = game_entry(ogs, game, game, ogs_count_at(game, "move_number"),
				   is_users_turn && ogs_color_of(game, game, ogs->user));
	double seconds = json_number_at(game, "time_per_move");
	bool is_live = seconds > 0 && seconds <= MOST_LIVE_SECONDS_A_MOVE;
	g_autofree char *time = g_strdup_printf("%.0fs a move", seconds);

	set_text(entry, "time", is_live ? time : "correspondence");
	json_object_set_new(entry, "live", json_boolean(is_live));
	return entry;
}

static json_t *challenge_entry(const json_t *challenge, const json_t *game, const json_t *player,
			       const json_t *time)
{
	const char *theirs = json_text_at(challenge, "challenger_color");
	json_t *entry = entry_new(game, text_same(theirs, "black")   ? WHITE
					: text_same(theirs, "white") ? BLACK
								     : EMPTY);

	set_player(entry, EMPTY, player);
	set_time(entry, time);
	json_object_set_new(entry, "game",
			    json_integer(ogs_id_at(game, game == challenge ? "game_id" : "id")));
	return entry;
}

/* The user's games. One may have begun in a tournament, or while the line was down. */

static void put_own_game(struct ogs *ogs, const json_t *known, json_int_t id, json_t *entry)
{
	const json_t *old = json_object_get(known, ogs_id_name(id).text);
	bool has_begun = known && !old && id && json_flag_at(entry, "live") &&
			 json_object_size(known) <= ONLINE_MOST_ENTRIES;

	put(ogs, ONLINE_MINE, id, entry);
	if (has_begun && id != ogs->game.id)
		ogs_game_began(ogs, id);
}

static bool check_array(struct ogs *ogs, const json_t *array)
{
	if (!json_is_array(array))
		ogs_fail(ogs, "OGS's list is not in the form that Hoshi knows");
	return json_is_array(array);
}

static void take_overview(struct ogs *ogs, const json_t *reply)
{
	const json_t *games = json_object_get(reply, "active_games");

	if (!check_array(ogs, games))
		return;

	json_auto_t *known = begin_list(ogs, ONLINE_MINE);

	for (size_t i = 0; i < json_array_size(games); i++) {
		const json_t *game = json_array_get(games, i);
		json_int_t id = ogs_id_at(game, "id");

		if (!json_is_null(json_object_get(ogs->news[ONLINE_MINE], ogs_id_name(id).text)))
			put_own_game(ogs, known, id,
				     overview_entry(ogs, json_object_get(game, "json")));
	}
	apply_news(ogs, ONLINE_MINE);
	end_list(ogs, ONLINE_MINE);
	ogs_offer_resume(ogs);
}

static void take_active_game(struct ogs *ogs, const json_t *game)
{
	json_int_t id = ogs_id_at(game, "id");
	const json_t *old = json_object_get(ogs->lists[ONLINE_MINE], ogs_id_name(id).text);

	if (text_same(json_text_at(game, "phase"), "finished")) {
		put_news(ogs, ONLINE_MINE, id, NULL);
		return;
	}

	json_t *entry = listed_entry(ogs, game);

	json_object_set(entry, "time", json_object_get(old ? old : entry, "time"));
	keep_news(ogs, ONLINE_MINE, id, entry);
	put_own_game(ogs, ogs->lists[ONLINE_MINE], id, entry);
}

/* Challenges to the user. */

static void take_invitations(struct ogs *ogs, const json_t *reply)
{
	const json_t *challenges = json_object_get(reply, "results");

	if (!check_array(ogs, challenges))
		return;
	json_decref(begin_list(ogs, ONLINE_INVITATIONS));
	for (size_t i = 0; i < json_array_size(challenges); i++) {
		const json_t *challenge = json_array_get(challenges, i);
		const json_t *game = json_object_get(challenge, "game");
		const char *parameters = json_text_at(game, "time_control_parameters");
		json_auto_t *time = parameters ? ogs_parse(parameters) : NULL;

		if (ogs_id_at(json_object_get(challenge, "challenged"), "id") == ogs->user)
			put(ogs, ONLINE_INVITATIONS, ogs_id_at(challenge, "id"),
			    challenge_entry(challenge, game,
					    json_object_get(challenge, "challenger"), time));
	}
	if (json_text_at(reply, "next"))
		online_remark(ogs->online,
			      "Only the first %d challenges from or to you are read; OGS's site "
			      "has the rest",
			      MOST_INVITATIONS);
	apply_news(ogs, ONLINE_INVITATIONS);
	end_list(ogs, ONLINE_INVITATIONS);
}

/* The deletion of a notification does not name its challenge, so `ogs->notified` does. */
static void take_notification(struct ogs *ogs, const json_t *data)
{
	const char *type = json_text_at(data, "type"), *name = json_text_at(data, "id");
	g_autofree char *key = text_excerpt(name ? name : "");
	json_int_t id = ogs_id_at(data, "challenge_id");

	if (text_same(type, "challenge") && json_object_size(ogs->notified) < ONLINE_MOST_ENTRIES) {
		json_object_set_new(ogs->notified, key, json_integer(id));
		put_news(ogs, ONLINE_INVITATIONS, id,
			 challenge_entry(data, data, json_object_get(data, "user"),
					 json_object_get(data, "time_control")));
	} else if (text_same(type, "delete") && json_object_get(ogs->notified, key)) {
		put_news(ogs, ONLINE_INVITATIONS, ogs_id_at(ogs->notified, key), NULL);
		json_object_del(ogs->notified, key);
	}
}

/* Challenges to anyone, and games to watch. */

static void end_seeks(struct ogs *ogs)
{
	ogs->has_seeks = true;
	end_list(ogs, ONLINE_CHALLENGES);
}

/* Joining a team takes other messages, and an invitation takes its link. */
static bool can_be_taken(const struct ogs *ogs, const json_t *seek)
{
	return json_text_at(seek, "username") && !json_flag_at(seek, "delete") &&
	       !json_flag_at(seek, "game_started") && !json_flag_at(seek, "rengo") &&
	       !json_flag_at(seek, "invite_only") && ogs_id_at(seek, "user_id") != ogs->user;
}

static void take_seeks(struct ogs *ogs, const json_t *seeks)
{
	for (size_t i = 0; i < json_array_size(seeks); i++) {
		const json_t *seek = json_array_get(seeks, i);
		const json_t *time = json_object_get(seek, "time_control_parameters");

		put(ogs, ONLINE_CHALLENGES, ogs_id_at(seek, "challenge_id"),
		    can_be_taken(ogs, seek) ? challenge_entry(seek, seek, seek, time) : NULL);
	}
	if (ogs_is_doing(ogs, ONLINE_LIST) && timer_is_running(ogs->timeout))
		end_seeks(ogs);
}

static void take_watchable(struct ogs *ogs, const json_t *reply)
{
	const json_t *games = json_object_get(reply, "results");

	if (!check_array(ogs, games))
		return;
	json_decref(begin_list(ogs, ONLINE_WATCHABLE));
	for (size_t i = 0; i < json_array_size(games); i++) {
		const json_t *game = json_array_get(games, i);

		if (!ogs_color_of(game, game, ogs->user))
			put(ogs, ONLINE_WATCHABLE, ogs_id_at(game, "id"), listed_entry(ogs, game));
	}
	end_list(ogs, ONLINE_WATCHABLE);
}

void ogs_list(struct ogs *ogs, enum online_list list)
{
	if (list == ONLINE_WATCHABLE) {
		ogs_ask(ogs, "gamelist/query",
			json_pack("{sssss{}sisi}", "list", "live", "sort_by", "rank", "where",
				  "from", 0, "limit", GAMES_TO_WATCH),
			take_watchable);
	} else if (list == ONLINE_CHALLENGES && !ogs->has_seeks) {
		json_decref(begin_list(ogs, list));
		ogs_send(ogs, "seek_graph/connect", json_pack("{ss}", "channel", "global"));
		ogs_wait(ogs, SEEK_SECONDS, end_seeks);
	} else if (list == ONLINE_CHALLENGES || !ogs->user) {
		end_list(ogs, list);
	} else if (list == ONLINE_MINE) {
		call_for_list(ogs, list, "v1/ui/overview", take_overview);
	} else {
		call_for_list(ogs, list,
			      "v1/me/challenges?page_size=" G_STRINGIFY(MOST_INVITATIONS),
			      take_invitations);
	}
}

void ogs_lists_take_event(struct ogs *ogs, const char *name, const json_t *data)
{
	if (g_str_equal(name, "active_game"))
		take_active_game(ogs, data);
	else if (g_str_equal(name, "notification"))
		take_notification(ogs, data);
	else if (g_str_equal(name, "seekgraph/global"))
		take_seeks(ogs, data);
}
