/*
 * The state of OGS's driver, and what its files ask of each other. The messages are those of
 * src/engine/protocol in OGS's package `goban`, and the paths are those that OGS's site uses.
 */
#pragma once

#include "base/http.h"
#include "base/loop.h"
#include "net/ogs/values.h"
#include "net/online/driver.h"

#define OGS_MESSAGE_MIB 4

struct ogs;

/* Gets what OGS answered, which may be NULL. A refusal ends the request instead. */
typedef void ogs_reply_fn(struct ogs *ogs, const json_t *reply);

struct ogs_game {
	char *name; /* its id as the user gave it; NULL while no game is open */
	json_int_t id;
	json_t *data;  /* OGS's `gamedata`, kept up to date; NULL until it comes */
	bool is_stale; /* news is ignored until the next `gamedata` */
	bool is_over;
	const struct rules *rules;
	struct board board;
	int moves;
	enum color color, to_move;
	const char *clock_notice; /* the last one given */
	json_t *chat_ids;         /* of the lines shown, as keys */
};

/* The user's last challenge or automatic matching. */
struct ogs_offer {
	json_int_t challenge, game;
	char *uuid; /* of matching */
	bool is_live, is_suspended;
	struct timer *keepalive;
};

struct ogs {
	struct online *online;
	char *address;   /* without a last "/" */
	json_int_t user; /* 0 for a guest */
	char *session_cookie, *csrf_cookie;
	json_t *login; /* while logging in: the name and password, and later the token */
	bool is_connected;

	/* The request under way. */
	bool is_busy;
	enum online_request_type request;
	json_t *kept; /* what its next step needs */
	struct timer *timeout;
	void (*at_timeout)(struct ogs *ogs);
	struct http_call *call;
	json_int_t awaited; /* the number of the socket's reply, or 0 */
	ogs_reply_fn *take_reply;

	struct web_client *socket;
	json_int_t last_number;
	struct timer *ping;
	bool has_heard;        /* since the last ping */
	double latency, drift; /* in ms; `drift` is how far our time is ahead of OGS's */

	json_t *lists[ONLINE_LISTS]; /* by id; NULL until it is asked for */
	json_t *news[ONLINE_LISTS];  /* changes since the site was asked for it; null removes */
	bool has_changed[ONLINE_LISTS];
	struct timer *publish;
	json_t *notified; /* the challenge of each notification */
	bool has_seeks;   /* this connection has listed the open challenges */
	json_int_t begun; /* the last game whose beginning was reported */
	struct ogs_offer offer;
	char *challenged; /* the name that was last looked up */
	struct ogs_game game;
};

/* driver.c */

/* The request has succeeded. The second is the same as an ogs_reply_fn. */
void ogs_finish(struct ogs *ogs);
void ogs_finish_with(struct ogs *ogs, const json_t *unused_reply);
void ogs_fail(struct ogs *ogs, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Fails with the words of OGS's error. */
void ogs_refuse(struct ogs *ogs, const json_t *error);
static inline bool ogs_is_doing(const struct ogs *ogs, enum online_request_type request)
{
	return ogs->is_busy && ogs->request == request;
}
/* Calls `act` if the request is still under way after so many seconds. */
void ogs_wait(struct ogs *ogs, double seconds, void (*act)(struct ogs *ogs));
void ogs_socket_opened(struct ogs *ogs);
void ogs_take_event(struct ogs *ogs, const char *name, json_t *data);

/* api.c: HTTP, with the cookies of a login. */

/*
 * `path` follows "/api/". Takes over the body, which may be NULL. Without `take_reply` it only asks
 * whether the path exists, and nothing but a 404 has any effect.
 */
void ogs_call(struct ogs *ogs, const char *method, const char *path, json_t *body,
	      ogs_reply_fn *take_reply);
/* The same for a path of three parts. A POST has an empty object as its body. */
void ogs_call_on(struct ogs *ogs, const char *method, const char *before, json_int_t id,
		 const char *after, ogs_reply_fn *take_reply);
/* Both are in the form of a Cookie header. The caller frees the second. */
void ogs_cookies_read(struct ogs *ogs, const char *text);
char *ogs_cookies_write(const struct ogs *ogs);

/* socket.c: the WebSocket, and its pings. */

void ogs_socket_open(struct ogs *ogs);
void ogs_socket_close(struct ogs *ogs);
/* Both take over the data. */
void ogs_send(struct ogs *ogs, const char *command, json_t *data);
void ogs_ask(struct ogs *ogs, const char *command, json_t *data, ogs_reply_fn *take_reply);
double ogs_now(const struct ogs *ogs); /* by OGS's clock, in ms since 1970 */

/* lists.c: the lobby's four lists. */

void ogs_list(struct ogs *ogs, enum online_list list);
void ogs_lists_take_event(struct ogs *ogs, const char *name, const json_t *data);
void ogs_lists_remove(struct ogs *ogs, enum online_list list, json_int_t id);
void ogs_lists_publish(void *data);

/* offers.c: challenges and automatic matching. */

void ogs_offer_request(struct ogs *ogs, const struct online_request *request);
void ogs_offer_take_event(struct ogs *ogs, const char *name, const json_t *data);
void ogs_offer_suspend(struct ogs *ogs); /* before the connection is dropped */
void ogs_offer_resume(struct ogs *ogs);  /* once a new connection has listed the user's games */
void ogs_offer_keep_alive(void *data);
void ogs_game_began(struct ogs *ogs, json_int_t id);

/* game.c and game_requests.c: the open game. */

void ogs_game_request(struct ogs *ogs, const struct online_request *request);
void ogs_game_take_event(struct ogs *ogs, const char *name, json_t *data);
void ogs_game_forget(struct ogs *ogs);
bool ogs_game_is_in(const struct ogs_game *game, const char *phase);
void ogs_game_reload(struct ogs *ogs); /* asks for its `gamedata` */
void ogs_game_dead(const struct ogs_game *game, bool dead[BOARD_CELLS]);
/* In the one order in which OGS compares such lists. The caller frees it. */
char *ogs_game_sort_points(const struct ogs_game *game, const char *text);

/* chat.c and clock.c: two kinds of its news. */

void ogs_chat_take(struct ogs *ogs, json_t *message);
void ogs_clock_take(struct ogs *ogs, json_t *clock);
void ogs_clock_tell(struct ogs *ogs);
