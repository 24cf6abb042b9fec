/* Deepens the search at the root step by step, and decides when to stop. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gomoku/search.h"

#define ROUNDS_AFTER_PROOF 3 /* in which it looks for a shorter win, or a longer defence */

/* Moves a root move up among those from `first` on, to the front. */
static void promote(struct gomoku *engine, int first, int index)
{
	struct root_move move = engine->roots[index];

	memmove(engine->roots + first + 1, engine->roots + first,
		(size_t)(index - first) * sizeof move);
	engine->roots[first] = move;
}

/* Returns the move's score. If that is above alpha, the move goes to the place `first`. */
static int search_root(struct gomoku *engine, int first, int index, struct search_window window,
		       int depth)
{
	struct root_move *move = &engine->roots[index];
	struct ordered_move choice = { move->line.pv[0], (int16_t)move->penalty };
	int64_t before = engine->nodes;
	int score = search_move(engine, choice, index == first, window, depth, 0);

	move->line.nodes += engine->nodes - before;
	if (engine->stopped)
		return -SCORE_INFINITE;
	if (score > window.alpha) {
		pv_extend(engine, 0, move->line.pv[0]);
		memcpy(move->line.pv, engine->pv[0], sizeof move->line.pv);
		move->line.score = score;
		/* A move that has been the best keeps only a small penalty. */
		move->penalty = move->penalty > 2 * LOGIT_ONE ? 2 * LOGIT_ONE : move->penalty;
		promote(engine, first, index);
		engine->best_depth = depth;
	}
	return score;
}

/*
 * Searches the moves from `first` on, and brings the best of them to the front. Those that another
 * thread has claimed wait for a second pass.
 */
static int search_roots(struct gomoku *engine, int first, int alpha, int beta, int depth)
{
	const int *params = engine->params;
	int width = params[PARAM_ROOT_WIDTH] + params[PARAM_WIDTH_GROWTH] * depth / PLY;
	int best = -SCORE_INFINITE;
	struct point_set done = { 0 };

	for (int pass = 0; pass < 2; pass++)
		for (int i = first; i < engine->root_count && best < beta && !engine->stopped;
		     i++) {
			const struct root_move *move = &engine->roots[i];
			point_t point = move->line.pv[0];

			if (set_has(&done, point) ||
			    (!pass && i > first && search_is_claimed(engine, point, depth)))
				continue;
			set_add(&done, point);
			/* A weak level errs by its noise, which must reach unlikely moves too. */
			if (best > -EVAL_LIMIT && move->penalty > width && !engine->noise)
				continue;

			struct search_window window = { best > alpha ? best : alpha, beta };
			int score = search_root(engine, first, i, window, depth);

			best = score > best ? score : best;
		}
	return best;
}

static void search_in_windows(struct gomoku *engine, int first, int depth)
{
	struct gomoku_line *line = &engine->roots[first].line;
	int guess = line->score, width = engine->params[PARAM_WINDOW] + abs(guess) / 8;
	bool narrow = depth > 3 * PLY && abs(guess) < SCORE_PROVEN;
	int alpha = narrow ? guess - width : -SCORE_INFINITE;
	int beta = narrow ? guess + width : SCORE_INFINITE;

	for (;; width *= 2) {
		int score = search_roots(engine, first, alpha, beta, depth);

		/* A loss is not proven while some moves are untried. */
		if (engine->stopped && guess > -SCORE_PROVEN && line->score <= -SCORE_PROVEN)
			line->score = -EVAL_LIMIT;
		if (engine->stopped || (score > alpha && score < beta))
			return;
		if (score <= alpha)
			alpha = score - width > -EVAL_LIMIT ? score - width : -SCORE_INFINITE;
		else
			beta = score + width < EVAL_LIMIT ? score + width : SCORE_INFINITE;
	}
}

/* Lines that the round did not reach keep their old scores, but are no better than the others. */
static void sort_lines(struct gomoku *engine, int done, int lines)
{
	for (int i = 1; i < lines; i++) {
		int *score = &engine->roots[i].line.score, place = i;

		if (i >= done && *score > engine->roots[done - 1].line.score)
			*score = engine->roots[done - 1].line.score;
		while (place > 0 && engine->roots[place - 1].line.score < *score)
			place--;
		promote(engine, place, i);
	}
}

void root_report(struct gomoku *engine, int lines, struct gomoku_result *result)
{
	result->count = lines;
	result->nodes = engine->nodes;
	result->seconds = search_clock() - engine->started;
	for (int i = 0; i < lines; i++) {
		struct gomoku_line *line = &result->lines[i];

		*line = engine->roots[i].line;
		if (abs(line->score) >= SCORE_PROVEN)
			line->win_in = (line->score > 0 ? SCORE_WIN : -SCORE_WIN) - line->score;
	}
}

/* On a clock, a best move that has not changed gets less time, and a falling score more. */
static bool has_used_its_time(const struct gomoku_job *job, double seconds, int steady, int drop)
{
	double share = steady >= 6 ? 0.4 : 1.0 - 0.1 * steady;

	if (drop > SCORE_ONE / 4)
		share *= 1.6;
	return job->usual_seconds > 0 && seconds > share * job->usual_seconds;
}

void root_search(struct gomoku *engine, struct gomoku_result *result)
{
	const struct gomoku_job *job = engine->job;
	const struct gomoku_line *best = &engine->roots[0].line;
	int lines = job->lines > 0 ? job->lines : 1, steady = 0, proven = 0;

	engine->best_depth = 0;
	lines = lines < GOMOKU_LINES ? lines : GOMOKU_LINES;
	lines = lines < engine->root_count ? lines : engine->root_count;
	for (int depth = 1; depth <= engine->depth_limit && proven <= ROUNDS_AFTER_PROOF; depth++) {
		struct gomoku_line previous = *best;
		int done = 0;

		for (; done < lines && !engine->stopped; done += !engine->stopped)
			search_in_windows(engine, done, depth * PLY);
		done = done > 0 ? done : 1;
		sort_lines(engine, done, depth > 1 ? lines : done);
		root_report(engine, depth > 1 ? lines : done, result);
		if (engine->stopped)
			return;
		result->depth = depth;
		if (job->deepened)
			job->deepened(job->data, result);
		steady = best->pv[0] == previous.pv[0] ? steady + 1 : 0;
		proven = abs(best->score) >= SCORE_PROVEN ? proven + 1 : 0;
		if (has_used_its_time(job, result->seconds, steady, previous.score - best->score))
			return;
	}
}

double gomoku_winrate(const struct gomoku_line *line)
{
	if (line->win_in)
		return line->win_in > 0;
	return 1 / (1 + exp(-(double)line->score / SCORE_ONE));
}
