#include "fronts/batch/review.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/files.h"
#include "base/loop.h"
#include "base/progress.h"
#include "base/url.h"
#include "engine/engine.h"
#include "fronts/batch/file_messages.h"
#include "fronts/batch/review_file.h"
#include "study/evaluation.h"
#include "study/library_place.h"

#define CHECKPOINT_SECONDS 2
#define FILES_OPEN_MAX 256

struct review_item {
	const char *path;
	char *output; /* or NULL */
	GError *error;
	bool is_failing;          /* the last checkpoint was not written */
	gint64 left;              /* the visits that the progress bar still counts for it */
	struct engine *engine;    /* NULL if it needs none */
	struct review_file *file; /* only while it is worked on, unless it cannot be read twice */
};

struct review {
	const struct settings *settings;
	GPtrArray *items;
	int lines;              /* of the largest Go board */
	guint reported, opened; /* items; those between the two are being worked on */
	struct engine *go, *five;
	struct engine_spec *go_spec, *five_spec; /* only to estimate the work */
	GQueue requests;                         /* struct review_request */
	struct progress *progress;
	struct timer *wake;
	int status;
};

struct review_request {
	struct review *review;
	struct review_item *item;
	struct review_search search;
};

static void item_free(void *data)
{
	struct review_item *item = data;

	review_file_free(item->file);
	g_clear_error(&item->error);
	g_free(item->output);
	g_free(item);
}

static char *choose_output(const char *path, const char *wanted, bool several)
{
	g_autofree char *beside = review_path_beside(path);
	g_autofree char *name = g_path_get_basename(beside);

	if (!wanted)
		return g_str_equal(path, "-") ? NULL : g_steal_pointer(&beside);
	if (several || g_str_has_suffix(wanted, "/") || g_file_test(wanted, G_FILE_TEST_IS_DIR))
		return g_build_filename(wanted, name, NULL);
	return g_strdup(wanted);
}

/* The paths that reviews of the arguments have or will get, which are not reviewed again. */
static GHashTable *list_outputs(char **paths, const char *wanted)
{
	GHashTable *outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (char **path = paths; *path; path++) {
		g_autofree char *beside = review_path_beside(*path);
		g_autofree char *chosen = wanted ? choose_output(*path, wanted, true) : NULL;

		g_hash_table_add(outputs, g_canonicalize_filename(beside, NULL));
		if (chosen)
			g_hash_table_add(outputs, g_canonicalize_filename(chosen, NULL));
	}
	return outputs;
}

/* `claims` maps each output to the item that will write it. */
static bool claim_output(struct review_item *item, GHashTable *claims)
{
	g_autofree char *key = item->output ? g_canonicalize_filename(item->output, NULL) : NULL;
	const struct review_item *rival = key ? g_hash_table_lookup(claims, key) : NULL;

	if (rival)
		return fail(&item->error, "%s: its review would replace that of %s in %s",
			    item->path, rival->path, item->output);
	if (key)
		g_hash_table_insert(claims, g_steal_pointer(&key), item);
	return true;
}

/* If there is no engine, open_item() says so. */
static void estimate(struct review *review, struct review_item *item)
{
	const struct game_info *info = &item->file->walk->info;
	const struct game *game = info->rules->game;
	struct engine_spec **spec = game == &game_go ? &review->go_spec : &review->five_spec;

	if (game == &game_go)
		review->lines = MAX(review->lines, MAX(info->width, info->height));
	if (!*spec)
		*spec = engine_spec_for_review(game, review->lines, review->settings, NULL);
	if (*spec)
		review_file_set_engine(item->file, *spec);
	item->left = item->file->plan->left;
}

static void measure(struct review *review, struct review_item *item)
{
	item->file = review_file_open(item->path, item->output, review->settings, &item->error);
	if (item->file && !review_file_is_finished(item->file))
		estimate(review, item);
	if (!file_is_stream(item->path) && !is_url(item->path))
		g_clear_pointer(&item->file, review_file_free);
}

/* Works out what to do with each path, before any engine starts. */
static void plan_items(struct review *review, char **paths, bool several)
{
	const char *wanted = settings_option(review->settings, "output");
	g_autoptr(GHashTable) outputs = list_outputs(paths, wanted);
	g_autoptr(GHashTable) claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	review->items = g_ptr_array_new_with_free_func(item_free);
	for (char **path = paths; *path; path++) {
		g_autofree char *full = g_canonicalize_filename(*path, NULL);

		if (g_hash_table_contains(outputs, full))
			continue;

		struct review_item *item = g_new(struct review_item, 1);
		/* A review that comes without its source is carried on where it is. */
		bool in_place = !wanted && !is_url(*path) && review_file_is_output(*path);

		*item = (struct review_item){ *path };
		item->output = in_place ? g_strdup(*path) : choose_output(*path, wanted, several);
		g_ptr_array_add(review->items, item);
		if (claim_output(item, claims))
			measure(review, item);
	}
}

static void fail_item(struct review_item *item, const GError *error)
{
	if (!item->error)
		g_propagate_prefixed_error(&item->error, g_error_copy(error), "%s: ", item->path);
}

static void on_notice(void *data, const char *text)
{
	progress_hide(((struct review *)data)->progress);
	complain("%s", text);
}

/* A checkpoint that meets a full disk is no reason to stop: the next save tries again. */
static void save(struct review *review, struct review_item *item, bool is_checkpoint)
{
	const struct user_file *output = &item->file->output;
	g_autoptr(GError) error = NULL;
	bool saved = review_file_save(item->file, &error);
	bool goes_on = !saved && is_checkpoint && output->may_pass;
	g_autofree char *note = user_file_describe_backup(output);

	if (note)
		on_notice(review, note);
	if (goes_on && !item->is_failing) {
		progress_hide(review->progress);
		complain("%s; the review goes on, and will try again", error->message);
	}
	item->is_failing = goes_on;
	if (!saved && !goes_on)
		fail_item(item, error);
}

static void store(struct review *review, struct review_item *item,
		  const struct review_search *search, const struct analysis *analysis)
{
	struct review_file *file = item->file;

	review_file_store(file, search, analysis);

	gint64 done = item->left - file->plan->left;
	g_autofree char *name = g_path_get_basename(item->path);

	item->left = file->plan->left;
	progress_extend(review->progress, (size_t)MAX(-done, 0));
	progress_advance(review->progress, (size_t)MAX(done, 0), name);
	if (loop_seconds() > file->saved_at + CHECKPOINT_SECONDS)
		save(review, item, true);
}

static void on_result(void *data, const struct answer *answer, const GError *error)
{
	g_autofree struct review_request *request = data;
	struct review *review = request->review;
	struct review_item *item = request->item;

	g_queue_remove(&review->requests, request);
	if (error)
		fail_item(item, error);
	else if (!answer->analysis->has_lead && !answer->analysis->has_winrate)
		fail_item(item, &(GError){ HOSHI_ERROR, ERROR_FAILED,
					   "this engine gives neither a score nor a win rate" });
	else if (!item->error)
		store(review, item, &request->search, answer->analysis);
	timer_start(review->wake, 0);
}

static struct engine *engine_for(struct review *review, const struct game *game, GError **error)
{
	struct engine **engine = game == &game_go ? &review->go : &review->five;
	struct engine_spec *spec =
		*engine ? NULL
			: engine_spec_for_review(game, review->lines, review->settings, error);

	if (spec)
		*engine = engine_new(spec, on_notice, review);
	return *engine;
}

static void open_item(struct review *review, struct review_item *item)
{
	g_autoptr(GError) error = NULL;

	if (!item->error && !item->file)
		item->file =
			review_file_open(item->path, item->output, review->settings, &item->error);
	if (item->error || review_file_is_finished(item->file))
		return;
	item->engine = engine_for(review, item->file->walk->info.rules->game, &error);
	if (!item->engine) {
		fail_item(item, error);
		return;
	}
	review_file_set_engine(item->file, engine_spec(item->engine));
	if (item->file->plan->stale) {
		progress_hide(review->progress);
		complain(
			"%s: %u position%s analysed with another network, komi or stones, and will "
			"be redone",
			item->path, item->file->plan->stale,
			item->file->plan->stale == 1 ? " was" : "s were");
	}
}

/* False if the item has no search to hand out now. */
static bool feed(struct review *review, struct review_item *item)
{
	struct review_search search;
	struct analysis ended;

	if (!review_plan_next(item->file->plan, &search))
		return false;
	if (engine_hopeless_error(item->engine)) {
		fail_item(item, engine_hopeless_error(item->engine));
		return true;
	}
	walk_to(item->file->walk, search.node);
	if (evaluation_of_ended_game(item->file->walk, &ended)) {
		store(review, item, &search, &ended);
		return true;
	}

	struct review_request *request = g_new(struct review_request, 1);

	*request = (struct review_request){ review, item, search };
	g_queue_push_tail(&review->requests, request);
	engine_ask_at(item->engine, item->file->walk,
		      (struct request){ REQUEST_ANALYSIS, .visits = search.visits,
					.done = on_result, .data = request });
	return true;
}

/* Why an option that asks for visits had no effect, or NULL. */
static const char *explain_no_search(const struct review *review, const struct review_item *item)
{
	const struct settings *settings = review->settings;
	bool has_budget = settings_option(settings, "budget") != NULL;
	bool deepens = has_budget || settings_option(settings, "mistake-visits");

	if (item->file->plan->positions->len == 0)
		return NULL;
	if (deepens && item->file->plan->spent == 0)
		return item->file->has_progress
			       ? "this engine counts no visits, so each position was analysed once"
			       : "its review has no visits to add to; --force redoes it";
	if (item->file->has_progress)
		return NULL;
	if (deepens)
		return has_budget ? "its review has spent that budget; a larger one deepens it"
				  : "its review has no mistake with fewer visits";
	return settings_option(settings, "visits") || settings_option(settings, "move-time")
		       ? "its review was finished already; --force redoes it, and --budget deepens "
			 "it"
		       : NULL;
}

static void report(struct review *review, struct review_item *item)
{
	progress_hide(review->progress);
	progress_skip(review->progress, (size_t)item->left);
	if (item->file && (review_file_is_finished(item->file) || item->file->has_progress))
		save(review, item, false);
	if (item->error) {
		batch_report_error(review->settings, item->path, item->error);
		review->status = error_exit_status(item->error);
	} else if (item->file && g_strcmp0(item->output, "-") != 0) {
		if (item->output && !file_is_same(item->path, item->output))
			batch_warn_of_ending(item->output);
		if (item->file->games > 1)
			complain("%s: only the first of its %zu games is reviewed", item->path,
				 item->file->games);
		if (explain_no_search(review, item))
			complain("%s: %s", item->path, explain_no_search(review, item));
		review_report_print(item->file, settings_flag(review->settings, "json"));
		if (item->output)
			library_note_own_game(review->settings, NULL, item->output);
	}
	g_clear_pointer(&item->file, review_file_free);
}

/* Does one thing that needs no answer, for the earliest file that has one. False if none has. */
static bool take_step(struct review *review)
{
	for (guint i = review->reported; i < review->opened; i++) {
		struct review_item *item = review->items->pdata[i];

		if (item->error || review_file_is_finished(item->file)) {
			if (i > review->reported)
				continue;
			review->reported++;
			report(review, item);
			return true;
		}
		if (!engine_has_room(item->engine))
			return false;
		if (feed(review, item))
			return true;
	}
	if (review->opened == MIN(review->items->len, review->reported + FILES_OPEN_MAX))
		return false;
	open_item(review, review->items->pdata[review->opened++]);
	return true;
}

static void work(void *data)
{
	struct review *review = data;

	while (take_step(review))
		continue;
	if (review->reported == review->items->len)
		uv_stop(uv_default_loop());
}

static void on_interrupt(void *data)
{
	struct review *review = data;

	for (guint i = review->reported; i < review->opened; i++) {
		struct review_item *item = review->items->pdata[i];

		if (!item->error && item->file->has_progress)
			save(review, item, false);
		if (item->error)
			complain("%s", item->error->message);
	}
	complain("interrupted; the same command%s carries on from here",
		 settings_flag(review->settings, "force") ? ", without --force," : "");
	review->status = EXIT_FAILURE;
	timer_stop(review->wake);
	uv_stop(uv_default_loop());
}

int review_run(const struct settings *settings, char **paths, bool several)
{
	struct review review = { settings };
	size_t visits = 0;

	plan_items(&review, paths, several);
	engine_spec_free(review.go_spec);
	engine_spec_free(review.five_spec);
	for (guint i = 0; i < review.items->len; i++)
		visits += (size_t)((struct review_item *)review.items->pdata[i])->left;
	review.progress = progress_new(visits, on_interrupt, &review);
	review.wake = timer_new(work, &review);
	if (visits > 0)
		progress_advance(review.progress, 0, "");
	timer_start(review.wake, 0);
	uv_run(uv_default_loop(), UV_RUN_DEFAULT);

	engine_free(review.go);
	engine_free(review.five);
	g_queue_clear_full(&review.requests, g_free);
	timer_free(review.wake);
	progress_free(review.progress);
	g_ptr_array_unref(review.items);
	return review.status;
}
