#include "session/autosave.h"

#include "base/error.h"
#include "base/files.h"
#include "base/loop.h"
#include "base/writer.h"
#include "record/sgf.h"
#include "session/history.h"
#include "session/player.h"
#include "session/slot.h"
#include "session/snapshot.h"
#include "session/turns.h"

struct autosave {
	struct session *session;
	struct slot *slot; /* NULL until there is something to lose */
	char *signature;   /* of what was last seen */
	struct timer *soon;
	bool changed, writing, failing, keep;
};

/* Navigation is left out: it is not worth a write. */
static char *signature_of(const struct session *session)
{
	const struct player *black = session->players[BLACK], *white = session->players[WHITE];

	return g_strdup_printf(
		"%u %d %d %s\n%s\n%s", edit_version(session), edit_is_unsaved(session),
		session->resumed_at, session->path ? session->path : "",
		black && black->who ? black->who : "", white && white->who ? white->who : "");
}

static void on_event(void *data, const struct event *event)
{
	struct autosave *autosave = data;
	struct session *session = autosave->session;

	if (!session->view || (!autosave->slot && !edit_is_unsaved(session)))
		return;

	g_autofree char *before = autosave->signature;

	autosave->signature = signature_of(session);
	if (g_strcmp0(before, autosave->signature) != 0) {
		autosave->changed = true;
		timer_start(autosave->soon, 0);
	}
}

static void on_written(void *data, const GError *error)
{
	struct autosave *autosave = data;

	if (error && !autosave->failing)
		session_say(autosave->session, EVENT_WARNING, "The autosave failed: %s",
			    error->message);
	else if (!error && autosave->failing)
		session_say(autosave->session, EVENT_NOTICE, "The autosave works again");
	autosave->failing = error != NULL;
	autosave->writing = false;
	timer_start(autosave->soon, 0);
	session_signal(autosave->session, EVENT_STATUS);
}

/* Edits that come during one write share the next. */
static void write_changes(void *data)
{
	struct autosave *autosave = data;
	g_autoptr(GError) error = NULL;

	if (!autosave->changed || autosave->writing)
		return;
	autosave->changed = false;
	autosave->writing = true;
	if (autosave->slot || (autosave->slot = slot_new(&error)))
		writer_save(autosave->slot->path, snapshot_write(autosave->session), on_written,
			    autosave);
	else
		on_written(autosave, error);
}

void autosave_start(struct session *session)
{
	if (session->autosave)
		return;
	session->autosave = g_new0(struct autosave, 1);
	session->autosave->session = session;
	session->autosave->soon = timer_new(write_changes, session->autosave);
	session_listen(session, on_event, session->autosave);
}

bool autosave_is_behind(const struct session *session)
{
	return session->autosave && (session->autosave->changed || session->autosave->writing);
}

void autosave_keep(struct session *session)
{
	if (session->autosave)
		session->autosave->keep = true;
}

static void release(void *slot, const GError *error)
{
	slot_release(slot);
}

static void remove_unless_failed(void *slot, const GError *error)
{
	if (error)
		slot_release(slot);
	else
		writer_remove(((struct slot *)slot)->path, release, slot);
}

/* A game that never had a file of its own is filed among the user's games. */
static void file_away(const struct session *session, struct slot *slot)
{
	g_autofree char *name = g_path_get_basename(slot->path);
	g_autofree char *relative = g_build_filename("games", name, NULL);
	g_autofree char *path = file_in_data(relative);

	file_make_folder_for(path, NULL);
	writer_save(path, sgf_write(session->record), remove_unless_failed, slot);
}

void autosave_close(struct session *session)
{
	struct autosave *autosave = session->autosave;

	if (!autosave || !session->view)
		return;

	bool unsaved = edit_is_unsaved(session), in_game = turns_in_game(session);
	bool stays = autosave->keep ? unsaved || in_game : session->quitting && unsaved && in_game;
	struct slot *slot = g_steal_pointer(&autosave->slot);

	if (!slot && unsaved)
		slot = slot_new(NULL);
	autosave->changed = false;
	if (slot && stays)
		writer_save(slot->path, snapshot_write(session), release, slot);
	else if (slot && unsaved && !session->path)
		file_away(session, slot);
	else if (slot)
		remove_unless_failed(slot, NULL);
}

void autosave_free(struct autosave *autosave)
{
	if (!autosave)
		return;
	timer_free(autosave->soon);
	g_free(autosave->signature);
	g_free(autosave);
}

/* When the newest of a file, or of any, was written; or NULL. The caller frees it. */
static char *describe_time(const char *file)
{
	struct slot *slot = slot_find_before(G_MAXINT64, file);

	if (!slot)
		return NULL;

	g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(slot->written / 1000000000);

	slot_release(slot);
	return g_date_time_format(time, "%-d %b, %H:%M");
}

char *autosave_describe_newest(void)
{
	g_autofree char *time = describe_time(NULL);

	return time ? g_strconcat("the game of ", time, NULL) : NULL;
}

void autosave_mention(struct session *session)
{
	g_autofree char *time =
		session->autosave && session->path ? describe_time(session->path) : NULL;

	if (time)
		session_say(session, EVENT_WARNING,
			    "Your unsaved edits of %s are kept; 'recover' opens them", time);
}

static bool open_newest(struct session *session, const char *file)
{
	struct slot *slot;

	for (gint64 before = G_MAXINT64; (slot = slot_find_before(before, file));
	     slot_release(slot)) {
		g_autoptr(GError) cause = NULL;

		if (snapshot_open(session, slot->path, &cause)) {
			if (session->autosave)
				session->autosave->slot = slot;
			else
				slot_release(slot);
			return true;
		}
		session_say(session, EVENT_WARNING, "%s", cause->message);
		before = slot->written;
	}
	return false;
}

bool autosave_recover(struct session *session, const char *file, GError **error)
{
	if (file)
		return open_newest(session, file) ||
		       fail(error, "%s has no unsaved edits to resume", file);
	return (session->path && open_newest(session, session->path)) ||
	       open_newest(session, NULL) || fail(error, "there is no interrupted game to resume");
}
