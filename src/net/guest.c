#include "net/guest.h"

#include <math.h>

#include "base/error.h"
#include "base/loop.h"
#include "base/text.h"
#include "net/chatter.h"
#include "net/socket.h"
#include "record/property.h"
#include "session/counting.h"
#include "session/player.h"
#include "session/setup.h"

#define SCRIPT_PATIENCE 60

static bool check_role(const char *value, GError **error)
{
	return text_same(value, "any") || role_parse(value) < ROLE_SHARE ||
	       fail(error, "'%s' is not black, white, any or watch", value);
}

const struct setting guest_settings[] = {
	{ "role", "ROLE", "black, white, any or watch; without it, play if a seat is free",
	  .check = check_role, .option_only = true },
	{ "player", "WHO", "Who plays your seat, whichever colour it has", .option_only = true },
	{ "retry", "SECONDS",
	  "How long to try after a lost connection (60 in a script, else for ever)", SETTING_NUMBER,
	  0, 1e9 },
	{ 0 },
};

struct engine *guest_engine(const struct guest *guest)
{
	const struct player *player = guest->replica.session->players[guest_color(guest)];

	return player ? player->engine : NULL;
}

static void seat_own_player(void *data)
{
	struct guest *guest = data;
	struct session *session = guest->replica.session;

	if (!guest_color(guest))
		return;
	if (!guest->player)
		setup_player(session, guest->who, &guest->player, NULL);
	session_seat(session, guest_color(guest), g_steal_pointer(&guest->player));
}

/* The terms count only where this join opens the room, or asks for a match. */
static json_t *greeting(void *data)
{
	struct guest *guest = data;
	const struct settings *settings = guest->replica.session->settings;
	json_t *message = ticket_join_message(guest->ticket);
	struct time_control control = setup_time_control(settings);
	struct game_info info;

	if (guest->ticket->role == ROLE_COUNT && (settings_option(settings, "role") || guest->who))
		json_object_set_new(message, "role", json_string("any"));
	if (setup_game_info(settings, &info, NULL))
		json_object_update_new(message, terms_to_json(&info, &control));
	return message;
}

/* Whoever opened the room chose its game. */
static void compare_terms(struct guest *guest, const json_t *joined)
{
	struct session *session = guest->replica.session;
	json_auto_t *wanted = greeting(guest);
	g_autoptr(GString) ignored = g_string_new(NULL);

	for (const char *const *term = term_names; *term; term++)
		if (settings_option(session->settings, *term) &&
		    !json_equal(json_object_get(wanted, *term), json_object_get(joined, *term)))
			g_string_append_printf(ignored, " --%s", *term);
	if (ignored->len)
		session_say(session, EVENT_WARNING, "The room has its game already. Not used:%s",
			    ignored->str);
}

static bool has_opponent(const struct guest *guest)
{
	return node_get(session_root(guest->replica.session),
			player_property(opponent(guest_color(guest))));
}

/* Otherwise a script's moves would be private without a word. */
static void explain_watching(struct guest *guest, const json_t *joined)
{
	struct session *session = guest->replica.session;
	const char *reason = message_text(joined, "result")
				     ? "A new game can begin once both players have left"
				     : "Both seats are taken, so your moves stay private";

	if (session->interactive)
		chatter_say(guest->chatter, "* %s", reason);
	else
		session_say(session, EVENT_WARNING, "%s", reason);
}

static void take_joined(struct guest *guest, const json_t *message)
{
	struct session *session = guest->replica.session;
	bool wanted_seat = guest->ticket->role == ROLE_COUNT;
	g_autoptr(GError) error = NULL;

	if (!ticket_stamp(guest->ticket, message, &error))
		session_say(session, EVENT_WARNING, "Your seat will not outlast this client: %s",
			    error->message);
	if (!guest->replica.tip)
		compare_terms(guest, message);
	if (wanted_seat && !guest_color(guest) && !message_flag(message, "shared"))
		explain_watching(guest, message);
	if (guest->lost)
		chatter_say(guest->chatter, "* Connected again");
	guest->lost = false;
}

static void take_question(struct guest *guest, const json_t *message)
{
	struct session *session = guest->replica.session;
	enum color asking = message_color(message, "color");
	g_autofree char *question =
		g_strdup_printf("%s asks to take back a move. Allow it?", color_name(asking));

	if (!(guest->asking = asking))
		return;
	chatter_say(guest->chatter, "* %s asks for a take-back", color_name(asking));
	if (guest_color(guest) != opponent(asking))
		return;
	if (guest_engine(guest))
		session_post(session, "allow", NULL);
	else if (session->interactive)
		session_emit(session, &(struct event){ EVENT_QUESTION, .text = question,
						       .yes = "allow", .no = "refuse" });
}

/* A question without text withdraws the one on the screen. */
static void end_question(struct guest *guest)
{
	struct session *session = guest->replica.session;

	if (guest->asking && guest_color(guest) == opponent(guest->asking) && session->interactive)
		session_signal(session, EVENT_QUESTION);
	guest->asking = EMPTY;
}

static void take_count(struct guest *guest, const json_t *message)
{
	struct session *session = guest->replica.session;
	const json_t *accepted = json_object_get(message, "accepted");
	struct told_count before = guest->count, *count = &guest->count;

	*count = (struct told_count){ message_int(message, "revision", 0),
				      message_color(message, "marked_by") };
	if (count->revision != before.revision &&
	    (before.accepted[BLACK] || before.accepted[WHITE]) && count->marked_by)
		chatter_say(guest->chatter, "* %s has changed the dead stones; accept again",
			    color_name(count->marked_by));
	for (enum color color = BLACK; color <= WHITE; color++) {
		count->accepted[color] = message_flag(accepted, role_names[color]);
		if (count->accepted[color] && !before.accepted[color])
			chatter_say(guest->chatter, "* %s accepts the count", color_name(color));
	}
	if (session->counting && guest_color(guest)) {
		session->counting->accepted = count->accepted[guest_color(guest)];
		session_signal(session, EVENT_STATUS);
	}
	assessor_consider(guest->assessor);
}

static void take_news(struct guest *guest, const json_t *message)
{
	enum color color = message_color(message, "color");
	enum role role = role_parse(message_text(message, "role"));

	if (message_is(message, "takeback"))
		take_question(guest, message);
	else if (message_is(message, "count"))
		take_count(guest, message);
	else if (message_is(message, "join") && role_plays(role))
		replica_name_player(&guest->replica, (enum color)role,
				    message_text(message, "name"));
	else if (color && message_is(message, "allow"))
		chatter_say(guest->chatter, "* %s allows the take-back", color_name(color));
	else if (color && message_is(message, "refuse"))
		chatter_say(guest->chatter, "* %s refuses the take-back", color_name(color));
	else if (color && message_is(message, "resume"))
		chatter_say(guest->chatter, "* %s wants to play on", color_name(color));
}

static void on_message(void *data, const json_t *message)
{
	static const char *const closers[] = { "joined", "position", "move", "end",
					       "allow",  "refuse",   NULL };
	struct guest *guest = data;

	if (message_is(message, "joined"))
		take_joined(guest, message);
	if (g_strv_contains(closers, message_text(message, "type")))
		end_question(guest);
	chatter_take(guest->chatter, message);
	replica_take(&guest->replica, message);
	take_news(guest, message);
	if (guest->replica.session->ended)
		ticket_discard(guest->ticket);
	timer_start(guest->recheck, 0);
}

static void on_lost(void *data, const GError *error)
{
	struct guest *guest = data;

	guest->lost = guest->replica.tip != NULL;
	if (guest->lost)
		chatter_say(guest->chatter, "* Connection lost (%s); trying again", error->message);
}

/* A seat from an earlier run may be long gone. One from this run ended with its game. */
static bool on_failed(void *data, const GError *error)
{
	struct guest *guest = data;
	struct ticket *ticket = guest->ticket;

	if (ticket_expire(ticket, error) && !guest->replica.tip) {
		if (ticket->matched)
			g_clear_pointer(&ticket->room, g_free);
		return true;
	}
	guest->failure = g_error_copy(error);
	if (guest->replica.tip && guest->replica.session->interactive)
		chatter_say(guest->chatter, "* Disconnected: %s", error->message);
	timer_start(guest->recheck, 0);
	return false;
}

static void on_event(void *data, const struct event *event)
{
	struct guest *guest = data;

	if (guest->waiters.length > 0 &&
	    (event->type == EVENT_STATUS || event->type == EVENT_WARNING))
		timer_start(guest->recheck, 0);
}

/* --black WHO and --white WHO stand for a role and a player. */
static bool read_seat(const struct settings *settings, enum role *role, const char **who,
		      GError **error)
{
	*role = role_parse(settings_option(settings, "role"));
	*who = settings_option(settings, "player");
	for (enum role named = ROLE_BLACK; named <= ROLE_WHITE; named++) {
		const char *player = settings_option(settings, role_names[named]);

		if (!player)
			continue;
		if (*who || (*role != ROLE_COUNT && *role != named))
			return fail_as(error, ERROR_USAGE, "one client takes one seat");
		*role = named;
		*who = player;
	}
	return !*who || *role != ROLE_WATCH ||
	       fail_as(error, ERROR_USAGE, "a spectator needs no player");
}

/* The referee knows only turns that alternate. */
static bool check_opening(const struct settings *settings, GError **error)
{
	static const char *const openings[] = { "free-handicap", "swap2" };

	for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
		if (settings_option(settings, openings[i]))
			return fail_as(error, ERROR_USAGE, "--%s does not work in a room",
				       openings[i]);
	return true;
}

struct guest *guest_new(struct session *session, struct command_table *table, const char *address,
			const char *room, GError **error)
{
	static const struct channel_events events = { greeting, on_message, on_lost, on_failed };
	const struct settings *settings = session->settings;
	double patience = session->interactive ? INFINITY : SCRIPT_PATIENCE;
	struct player *player;
	struct game_info info;
	enum role role;
	const char *who;

	if (!address_check(address, error) || !read_seat(settings, &role, &who, error) ||
	    !check_opening(settings, error) || !setup_game_info(settings, &info, error) ||
	    !setup_player(session, who, &player, error))
		return NULL;

	const char *name = player && player->engine && !settings_option(settings, "name")
				   ? player->name
				   : NULL;
	struct guest *guest = g_new(struct guest, 1);

	*guest = (struct guest){ .ticket = ticket_new(address, room, role, name, settings),
				 .assessor = assessor_new(guest),
				 .who = who,
				 .player = player,
				 .recheck = timer_new(guest_recheck_waiters, guest) };
	replica_init(&guest->replica, session);
	guest->replica.opened = seat_own_player;
	guest->replica.data = guest;
	guest->replica.channel =
		channel_new(address, settings_number(settings, "retry", patience), &events, guest);
	guest->chatter = chatter_new(session, table, guest->replica.channel);
	guest_add_commands(guest, table);
	session_listen(session, on_event, guest);
	if (!replica_await_game(&guest->replica, error)) {
		guest_free(guest);
		return NULL;
	}
	if (session->interactive && guest_color(guest) && !has_opponent(guest))
		chatter_say(guest->chatter, "* Waiting for an opponent");
	return guest;
}

/* The server frees a seat that is left before the game has begun. */
static bool leaves_seat_free(const struct guest *guest)
{
	const struct session *session = guest->replica.session;

	return channel_is_up(guest->replica.channel) && session->live &&
	       session->live->position.moves == 0 && !has_opponent(guest);
}

void guest_free(struct guest *guest)
{
	if (!guest)
		return;
	if (leaves_seat_free(guest))
		ticket_discard(guest->ticket);
	session_unlisten(guest->replica.session, on_event, guest);
	assessor_free(guest->assessor);
	chatter_free(guest->chatter);
	replica_clear(&guest->replica);
	player_free(guest->player);
	ticket_free(guest->ticket);
	g_queue_clear(&guest->waiters);
	timer_free(guest->recheck);
	g_clear_error(&guest->failure);
	g_free(guest);
}
