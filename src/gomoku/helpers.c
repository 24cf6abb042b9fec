/*
 * Searches on several threads. Each helper searches the whole position by itself, and the threads
 * gain from one another through the table that they share. So that they do not repeat one another,
 * a thread leaves until last a move that another has claimed.
 */
#include "gomoku/search.h"

#ifdef __wasm__

void helpers_start(struct gomoku *leader)
{
}

void helpers_finish(struct gomoku *leader, struct gomoku_result *result)
{
}

void helpers_free(struct gomoku *leader)
{
}

#else

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define STACK_BYTES (4 << 20)

struct search_helper {
	struct gomoku *engine;
	struct gomoku_job job;
	struct gomoku_result result;
	pthread_t thread;
	atomic_bool dismissed;
};

static bool is_dismissed(void *data)
{
	return ((struct search_helper *)data)->dismissed;
}

static void *help(void *data)
{
	struct search_helper *helper = data;

	if (!helper->dismissed && search_set_job(helper->engine, &helper->job))
		root_search(helper->engine, &helper->result);
	return NULL;
}

static struct search_helper *helper_new(const struct gomoku *leader)
{
	struct search_helper *helper = malloc(sizeof *helper);

	if (!helper || !(helper->engine = search_allocate())) {
		free(helper);
		return NULL;
	}
	helper->engine->weights = leader->weights;
	memcpy(helper->engine->params, leader->params, sizeof leader->params);
	return helper;
}

static bool is_out_of_time(const struct gomoku *leader)
{
	return leader->deadline > 0 && search_clock() >= leader->deadline;
}

void helpers_start(struct gomoku *leader)
{
	const struct gomoku_job *job = leader->job;
	int threads = job->threads;
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	leader->helpers_refused = false;
	leader->claims = leader->claim_list;
	/* A new helper takes milliseconds to prepare, so many could outlast a short turn. */
	for (; leader->helpers_running < threads - 1 && !is_out_of_time(leader);
	     leader->helpers_running++) {
		struct search_helper **slot = &leader->helpers[leader->helpers_running];
		struct search_helper *helper = *slot = *slot ? *slot : helper_new(leader);

		if ((leader->helpers_refused = !helper))
			break;
		helper->job =
			(struct gomoku_job){ job->line,
					     .nodes = job->nodes ? job->nodes / threads + 1 : 0,
					     .seconds = job->seconds,
					     .lines = job->lines > 0 ? job->lines : 1,
					     .region = job->region,
					     .interrupted = is_dismissed,
					     .data = helper };
		helper->result = (struct gomoku_result){ 0 };
		helper->dismissed = false;
		helper->engine->table = leader->table;
		helper->engine->claims = leader->claims;
		helper->engine->started = leader->started;
		leader->helpers_refused =
			pthread_create(&helper->thread, &attributes, help, helper) != 0;
		if (leader->helpers_refused)
			break;
		/* The threads share a limit on nodes. */
		leader->node_limit -=
			helper->job.nodes < leader->node_limit ? helper->job.nodes : 0;
	}
	pthread_attr_destroy(&attributes);
}

/*
 * A proven win comes first, and the shortest of those. Otherwise the deeper search knows more. In
 * an unfinished round the threads have tried different moves, and the best of them counts.
 */
static bool is_better(const struct search_helper *helper, const struct gomoku_result *result,
		      int best_depth)
{
	const struct gomoku_result *found = &helper->result;
	int lead = found->lines[0].score - result->lines[0].score;

	if (found->lines[0].win_in > 0 || result->lines[0].win_in > 0)
		return lead > 0;
	if (found->depth != result->depth)
		return found->depth > result->depth;
	if (helper->engine->best_depth != best_depth)
		return helper->engine->best_depth > best_depth;
	return best_depth > result->depth * PLY && lead > 0;
}

void helpers_finish(struct gomoku *leader, struct gomoku_result *result)
{
	for (int i = 0; i < leader->helpers_running; i++)
		leader->helpers[i]->dismissed = true;
	for (int i = 0; i < leader->helpers_running; i++) {
		const struct gomoku_result *found = &leader->helpers[i]->result;

		pthread_join(leader->helpers[i]->thread, NULL);
		result->nodes += found->nodes;
		if (found->count == result->count &&
		    is_better(leader->helpers[i], result, leader->best_depth)) {
			leader->best_depth = leader->helpers[i]->engine->best_depth;
			memcpy(result->lines, found->lines, sizeof result->lines);
			result->depth = found->depth;
		}
	}
	result->threads_refused = leader->helpers_refused;
	leader->helpers_running = 0;
	leader->claims = NULL;
}

void helpers_free(struct gomoku *leader)
{
	for (int i = 0; i < GOMOKU_THREADS_MAX - 1 && leader->helpers[i]; i++) {
		free(leader->helpers[i]->engine);
		free(leader->helpers[i]);
	}
}

#endif
