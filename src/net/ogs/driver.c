/* Logs in, and hands each request and event to the file that deals with it. */
#include "net/ogs/driver.h"

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "config.h"
#include "net/ogs/client.h"
#include "net/web/web_client.h"
#include "record/ogs.h"

/* The request under way. */

static void drop_request(struct ogs *ogs)
{
	ogs->is_busy = false;
	ogs->awaited = 0;
	g_clear_pointer(&ogs->call, http_cancel);
	g_clear_pointer(&ogs->kept, json_decref);
	timer_stop(ogs->timeout);
}

void ogs_finish(struct ogs *ogs)
{
	bool ends_by_news = ogs->request == ONLINE_OPEN || ogs->request == ONLINE_MOVE ||
			    ogs->request == ONLINE_RESIGN;

	drop_request(ogs);
	if (!ends_by_news)
		online_done(ogs->online, NULL);
}

void ogs_finish_with(struct ogs *ogs, const json_t *unused_reply)
{
	ogs_finish(ogs);
}

void ogs_fail(struct ogs *ogs, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	g_autofree char *failure = g_strdup_vprintf(format, arguments);

	va_end(arguments);
	drop_request(ogs);
	online_done(ogs->online, failure);
}

void ogs_refuse(struct ogs *ogs, const json_t *error)
{
	g_autofree char *text = ogs_error_message("OGS refuses", error);

	ogs_fail(ogs, "%s", text);
}

static void on_timeout(void *data)
{
	struct ogs *ogs = data;

	ogs->at_timeout(ogs);
}

void ogs_wait(struct ogs *ogs, double seconds, void (*act)(struct ogs *ogs))
{
	ogs->at_timeout = act;
	timer_start(ogs->timeout, seconds);
}

static void send_request(void *self, const struct online_request *request)
{
	struct ogs *ogs = self;

	drop_request(ogs);
	ogs->is_busy = true;
	ogs->request = request->type;
	if (request->type == ONLINE_LIST)
		ogs_list(ogs, request->list);
	else if (request->type < ONLINE_OPEN)
		ogs_offer_request(ogs, request);
	else
		ogs_game_request(ogs, request);
}

/* Events. */

/* Moderators reach a player in this way. */
static void take_private_message(struct ogs *ogs, const json_t *data)
{
	const json_t *sender = json_object_get(data, "from");
	const char *name = json_text_at(sender, "username");
	const char *text = json_text_at(json_object_get(data, "message"), "m");

	if (name && text && ogs_id_at(sender, "id") != ogs->user)
		online_remark(ogs->online, "A private message from %s, to answer on OGS's site: %s",
			      name, text);
}

/* "game/ID/NAME" */
static void take_game_event(struct ogs *ogs, const char *path, json_t *data)
{
	g_auto(GStrv) parts = g_strsplit(path, "/", 3);
	json_int_t id = g_strv_length(parts) == 3 ? ogs_id_parse(parts[1]) : 0;

	if (id && id == ogs->offer.game && g_str_equal(parts[2], "gamedata"))
		ogs_game_began(ogs, id);
	if (id && id == ogs->game.id)
		ogs_game_take_event(ogs, parts[2], data);
}

void ogs_take_event(struct ogs *ogs, const char *name, json_t *data)
{
	if (!ogs->is_connected)
		return;
	if (g_str_has_prefix(name, "game/")) {
		take_game_event(ogs, name, data);
	} else if (g_str_equal(name, "private-message")) {
		take_private_message(ogs, data);
	} else if (g_str_equal(name, "HUP")) {
		online_lost(ogs->online, "OGS asks for a new connection");
	} else if (g_str_equal(name, "ERROR")) {
		g_autofree char *text = ogs_error_message("OGS reports an error", data);

		online_remark(ogs->online, "%s", text);
	} else {
		ogs_offer_take_event(ogs, name, data);
		ogs_lists_take_event(ogs, name, data);
	}
}

/* Logging in: a password gives cookies, those give a token, and the socket takes that. */

static void take_identity(struct ogs *ogs, const json_t *reply)
{
	g_autofree char *secret = ogs->user ? ogs_cookies_write(ogs) : NULL;

	g_clear_pointer(&ogs->login, json_decref);
	if (ogs->user &&
	    (ogs_id_at(reply, "id") != ogs->user || !json_text_at(reply, "username"))) {
		online_lost(ogs->online, "OGS's socket did not accept the login");
		return;
	}
	ogs->is_connected = true;
	online_connected(ogs->online, ogs->user ? json_text_at(reply, "username") : "guest",
			 secret);
}

void ogs_socket_opened(struct ogs *ogs)
{
	const char *token = json_string_value(ogs->login);

	ogs_ask(ogs, "authenticate",
		json_pack("{ssssss}", "jwt", token ? token : "", "client", PACKAGE_TARNAME,
			  "client_version", PACKAGE_VERSION),
		take_identity);
}

static void take_account(struct ogs *ogs, const json_t *config)
{
	const json_t *user = json_object_get(config, "user");

	ogs->user = json_flag_at(user, "anonymous") ? 0 : ogs_id_at(user, "id");
	if (json_object_get(config, "redirect")) {
		online_denied(ogs->online, "this account signs in through another site; give it a "
					   "password in OGS's settings");
	} else if (!json_is_object(user) || (ogs->user && !json_text_at(config, "user_jwt"))) {
		online_lost(ogs->online, "the server's reply is not that of OGS");
	} else if (!ogs->user || !ogs->session_cookie) {
		online_denied(ogs->online, "the login has expired");
	} else {
		json_decref(ogs->login);
		ogs->login = json_string(json_text_at(config, "user_jwt"));
		ogs_socket_open(ogs);
	}
}

static void send_password(struct ogs *ogs, const json_t *config)
{
	ogs_call(ogs, "POST", "v0/login", g_steal_pointer(&ogs->login), take_account);
}

static void log_in(void *self, const struct online_login *login)
{
	struct ogs *ogs = self;

	ogs->user = 0;
	g_clear_pointer(&ogs->session_cookie, g_free);
	g_clear_pointer(&ogs->csrf_cookie, g_free);
	if (!login->name) {
		ogs_socket_open(ogs);
	} else if (!login->secret) {
		ogs->login = json_pack("{soso}", "username", json_text(login->name), "password",
				       json_text(login->password));
		ogs_call(ogs, NULL, "v1/ui/config", NULL, send_password);
	} else {
		ogs_cookies_read(ogs, login->secret);
		ogs_call(ogs, NULL, "v1/ui/config", NULL, take_account);
	}
}

static void disconnect(void *self)
{
	struct ogs *ogs = self;

	drop_request(ogs);
	ogs_offer_suspend(ogs);
	ogs_socket_close(ogs);
	timer_stop(ogs->publish);
	g_clear_pointer(&ogs->login, json_decref);
	ogs->is_connected = ogs->has_seeks = false;
	ogs->game.is_stale = true;
}

static void *create(struct online *online, const char *address, GError **error)
{
	if (!url_check(address, error) || !web_client_is_available(error))
		return NULL;

	struct ogs *ogs = g_new(struct ogs, 1);

	*ogs = (struct ogs){ online,
			     g_strdup(address),
			     .timeout = timer_new(on_timeout, ogs),
			     .notified = json_object(),
			     .publish = timer_new(ogs_lists_publish, ogs),
			     .offer.keepalive = timer_new(ogs_offer_keep_alive, ogs) };
	while (g_str_has_suffix(ogs->address, "/"))
		ogs->address[strlen(ogs->address) - 1] = '\0';
	return ogs;
}

static void destroy(void *self)
{
	struct ogs *ogs = self;

	ogs_game_forget(ogs);
	for (enum online_list list = 0; list < ONLINE_LISTS; list++) {
		json_decref(ogs->lists[list]);
		json_decref(ogs->news[list]);
	}
	json_decref(ogs->notified);
	timer_free(ogs->timeout);
	timer_free(ogs->publish);
	timer_free(ogs->offer.keepalive);
	g_free(ogs->offer.uuid);
	g_free(ogs->challenged);
	g_free(ogs->session_cookie);
	g_free(ogs->csrf_cookie);
	g_free(ogs->address);
	g_free(ogs);
}

static const struct online_action actions[] = {
	{ "cancel", "Call the game off in its first moves, so that it does not count" },
	{ "pause", "Stop the clocks" },
	{ "unpause", "Start the clocks again" },
	{ 0 },
};

const struct online_driver ogs_driver = {
	.name = "ogs",
	.title = "OGS",
	.address = OGS_SERVER,
	.binds_watchers = true,
	.actions = actions,
	.create = create,
	.destroy = destroy,
	.connect = log_in,
	.disconnect = disconnect,
	.send = send_request,
};
