#include "net/remote.h"

#include <math.h>

#include "base/error.h"
#include "base/text.h"
#include "net/replica.h"
#include "net/runtime.h"

struct remote {
	struct replica replica;
	struct command_table *table;
	json_t *offered;    /* the other Hoshi's commands, whose strings `commands` borrows */
	GArray *commands;   /* those that are run over there */
	GHashTable *hidden; /* name to our own command of that name */
	json_t *published;  /* by type */
	void (*hear)(void *data, const json_t *message);
	void *hear_data;
	bool lost;
};

/* These always concern the real game. So does any command that this Hoshi does not have. */
static const char *const game_commands[] = { "new",    "load",   "resign",  "takeback", "player",
					     "pause",  "resume", "count",   "dead",     "accept",
					     "undo",   "redo",   "recover", "info",     "relocate",
					     "rotate", "mirror", "camera",  "snapshot", NULL };
/* These do at its latest move, and anywhere else they are private. */
static const char *const node_commands[] = { "play",  "pass",     "genmove", "comment", "note",
					     "put",   "turn",     "delete",  "mark",    "label",
					     "title", "annotate", NULL };

static void on_done(void *job, const GError *error)
{
	job_finish(job, error);
}

static enum job_status run_there(struct remote *remote, struct job *job, const char *commands)
{
	struct channel *channel = remote->replica.channel;

	/* A move that waited for a restart could land in another position. */
	if (!channel_is_up(channel))
		return job_fail(job, "the other Hoshi is not running");
	return channel_request(channel,
			       json_pack("{ssso}", "type", "command", "text", json_text(commands)),
			       on_done, job, &job->error)
		       ? JOB_WAIT
		       : JOB_FAILED;
}

static char *quote_words(char **words)
{
	GString *line = g_string_new(NULL);

	for (; *words; words++) {
		g_autofree char *quoted = g_shell_quote(*words);

		g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted);
	}
	return g_string_free(line, FALSE);
}

static enum job_status run_offered(struct job *job)
{
	struct remote *remote = job->context;
	const struct command *own = g_hash_table_lookup(remote->hidden, job->command->name);

	if (own && g_strv_contains(node_commands, own->name) &&
	    !replica_shows_tip(&remote->replica))
		return own->run(job);

	g_autofree char *line = quote_words(job->argv);

	return run_there(remote, job, line);
}

/* One word is a whole line of commands, as `hoshi send` takes it. */
static enum job_status run_remote(struct job *job)
{
	g_autofree char *line = job->argc > 2 ? quote_words(job->argv + 1) : g_strdup(job->argv[1]);

	return run_there(job->context, job, line);
}

static void add_offered(struct remote *remote, const json_t *entry)
{
	struct command command = { message_text(entry, "name"),
				   message_text(entry, "usage"),
				   message_text(entry, "help"),
				   0,
				   ANY_NUMBER,
				   run_offered };

	if (!command.name || !command.usage || !command.help)
		return;

	const struct command *own = command_find(remote->table, command.name, NULL);

	if (own && !g_strv_contains(game_commands, own->name) &&
	    !g_strv_contains(node_commands, own->name))
		return;
	if (own) {
		command.min_args = own->min_args;
		command.max_args = own->max_args;
		g_hash_table_insert(remote->hidden, (char *)own->name, (void *)own);
	}
	g_array_append_val(remote->commands, command);
}

static void add_commands(struct remote *remote)
{
	static const struct command direct = {
		"remote", "COMMAND", "Run any command in the other Hoshi", 1, ANY_NUMBER, run_remote
	};

	g_array_append_val(remote->commands, direct);
	for (size_t i = 0; i < json_array_size(remote->offered); i++)
		add_offered(remote, json_array_get(remote->offered, i));
	command_table_add(remote->table, "Run in the other Hoshi",
			  &g_array_index(remote->commands, struct command, 0), remote);
}

static void take_report(struct remote *remote, const json_t *message)
{
	struct job *job = channel_requester(remote->replica.channel, message);
	const char *text = message_text(message, "text");

	if (!job)
		return;
	g_string_append(job->text, text ? text : "");
	json_object_update(job->json, json_object_get(message, "outcome"));
}

static char *answer_command(const json_t *question, const char *key)
{
	const char *commands = message_text(question, key);

	return commands ? quote_words((char *[]){ "remote", (char *)commands, NULL }) : NULL;
}

static void take_question(struct session *session, const json_t *message)
{
	g_autofree char *yes = answer_command(message, "yes");
	g_autofree char *no = answer_command(message, "no");
	const char *text = message_text(message, "text");

	if (text && yes)
		session_emit(session,
			     &(struct event){ session->interactive ? EVENT_QUESTION : EVENT_WARNING,
					      .text = text, .yes = yes, .no = no });
}

static void take_joined(struct remote *remote, const json_t *message)
{
	if (!remote->offered)
		remote->offered = json_incref(json_object_get(message, "commands"));
	if (remote->lost)
		session_say(remote->replica.session, EVENT_NOTICE, "Attached again");
	remote->lost = false;
}

static void on_message(void *data, const json_t *message)
{
	struct remote *remote = data;
	struct session *session = remote->replica.session;
	const char *text = message_text(message, "text");

	if (message_is(message, "joined"))
		take_joined(remote, message);
	if (replica_take(&remote->replica, message) || message_is(message, "pos"))
		return;
	if (message_is(message, "report")) {
		take_report(remote, message);
	} else if (message_is(message, "question")) {
		take_question(session, message);
	} else if (text && (message_is(message, "notice") || message_is(message, "warning"))) {
		session_say(session, message_is(message, "notice") ? EVENT_NOTICE : EVENT_WARNING,
			    "%s", text);
	} else if (remote->hear) {
		remote->hear(remote->hear_data, message);
	} else {
		json_object_set(remote->published, message_text(message, "type"),
				(json_t *)message);
	}
}

static void on_event(void *data, const struct event *event)
{
	struct replica *replica = &((struct remote *)data)->replica;

	if (event->type == EVENT_CURSOR)
		channel_post(replica->channel,
			     pos_message(replica->session->view, event->move.point));
}

static json_t *greeting(void *data)
{
	return message_new("join");
}

static void on_lost(void *data, const GError *error)
{
	struct remote *remote = data;

	remote->lost = remote->replica.tip != NULL;
	if (remote->lost)
		session_say(remote->replica.session, EVENT_WARNING,
			    "The other Hoshi has gone; waiting for it to come back");
}

static bool on_failed(void *data, const GError *error)
{
	struct remote *remote = data;

	if (remote->replica.tip)
		session_say(remote->replica.session, EVENT_WARNING, "%s", error->message);
	return false;
}

struct remote *remote_new(struct session *session, struct command_table *table, const char *name,
			  GError **error)
{
	static const struct channel_events events = { greeting, on_message, on_lost, on_failed };
	g_autofree char *path = runtime_find(name, error);

	if (!path)
		return NULL;

	struct remote *remote = g_new0(struct remote, 1);

	replica_init(&remote->replica, session);
	remote->replica.channel = channel_new(path, INFINITY, &events, remote);
	remote->table = table;
	remote->commands = g_array_new(TRUE, FALSE, sizeof(struct command));
	remote->hidden = g_hash_table_new(g_str_hash, g_str_equal);
	remote->published = json_object();
	if (!replica_await_game(&remote->replica, error)) {
		remote_free(remote);
		return NULL;
	}
	add_commands(remote);
	session_listen(session, on_event, remote);
	return remote;
}

void remote_free(struct remote *remote)
{
	if (!remote)
		return;
	session_unlisten(remote->replica.session, on_event, remote);
	replica_clear(&remote->replica);
	json_decref(remote->offered);
	json_decref(remote->published);
	g_array_unref(remote->commands);
	g_hash_table_unref(remote->hidden);
	g_free(remote);
}

void remote_listen(struct remote *remote, void (*hear)(void *data, const json_t *message),
		   void *data)
{
	const char *type;
	json_t *message;

	remote->hear = hear;
	remote->hear_data = data;
	json_object_foreach(remote->published, type, message)
		hear(data, message);
	json_object_clear(remote->published);
}
