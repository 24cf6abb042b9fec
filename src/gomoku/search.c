/* A principal-variation alpha-beta search, in which unlikely moves are searched less deeply. */
#include "gomoku/search.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "gomoku/threats.h"
#include "rules/random.h"

#define NODES_BETWEEN_CHECKS 256
#define LEAST_CLAIMED_DEPTH (3 * PLY)

struct search_node {
	struct net_output evaluation;
	struct search_window window;
	int depth, ply;
	uint64_t key;
	int best;
	int guess;    /* the evaluation, as an earlier search has corrected it */
	point_t move; /* the best, or the table's until there is one */
	int loss_in;  /* how soon a move loses that ignores the threat; 0 if there is none */
	int tried_count;
	point_t tried[MAP_POINTS];
};

/* Fail-soft alpha-beta. The result means nothing once `stopped` is set. */
static int search_node(struct gomoku *engine, struct search_window window, int depth, int ply);

double search_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void check_limits(struct gomoku *engine)
{
	const struct gomoku_job *job = engine->job;

	engine->next_check = engine->nodes + NODES_BETWEEN_CHECKS;
	if (engine->next_check > engine->node_limit)
		engine->next_check = engine->node_limit;
	engine->stopped = engine->nodes >= engine->node_limit ||
			  (engine->deadline > 0 && search_clock() >= engine->deadline) ||
			  (job->interrupted && job->interrupted(job->data));
}

/* The table counts a win from its own position, and the search from the root. */
static int shift_win(int score, int plies)
{
	return score >= SCORE_PROVEN    ? score + plies
	       : score <= -SCORE_PROVEN ? score - plies
					: score;
}

static int store_result(struct gomoku *engine, const struct search_node *node, int score,
			enum bound bound)
{
	struct hash_entry entry = { .score = (int16_t)shift_win(score, node->ply),
				    .depth = (int16_t)node->depth,
				    .move = node->move,
				    .bound = bound };

	table_store(&engine->table, node->key, entry);
	return score;
}

/* A proof holds at any depth. */
static bool entry_cuts_off(struct hash_entry entry, int score, const struct search_node *node)
{
	if (score >= node->window.beta)
		return entry.bound & BOUND_LOWER &&
		       (entry.depth >= node->depth || score >= SCORE_PROVEN);
	return score <= node->window.alpha && entry.bound & BOUND_UPPER &&
	       (entry.depth >= node->depth || score <= -SCORE_PROVEN);
}

static void make_guess(struct gomoku *engine, struct search_node *node, struct hash_entry entry)
{
	uint64_t seed = node->key;

	engine->eval.kernels->evaluate(&engine->eval, &engine->map, &node->evaluation);
	node->guess = node->evaluation.score;
	if (engine->noise)
		node->guess += random_below(&seed, 2 * engine->noise) - engine->noise;
	if (abs(entry.score) <= EVAL_LIMIT &&
	    entry.bound & (entry.score > node->guess ? BOUND_LOWER : BOUND_UPPER))
		node->guess = entry.score;
}

static bool is_on_pv(struct search_window window)
{
	return window.beta > window.alpha + 1;
}

/* The same window for the opponent. */
static struct search_window reversed(struct search_window window)
{
	return (struct search_window){ -window.beta, -window.alpha,
				       !window.cuts && !is_on_pv(window) };
}

static int move_cost(const struct gomoku *engine, point_t point)
{
	const struct threat_map *map = &engine->map;
	enum threat threat = threat_at(map, map->side, point);

	if (threat >= THREAT_FOUR)
		return engine->params[PARAM_FOUR_COST];
	if (map_has_threat(map, !map->side, THREAT_OPEN_FOUR))
		return engine->params[PARAM_DEFENCE_COST];
	return threat >= THREAT_THREE ? engine->params[PARAM_THREE_COST] : PLY;
}

static int reduction(const struct gomoku *engine, int penalty, struct search_window window,
		     int depth)
{
	const int *params = engine->params;
	int rate = params[PARAM_REDUCTION] * 4 + params[PARAM_DEEP_REDUCTION] * depth / (4 * PLY);

	return penalty * rate / (16 * LOGIT_ONE) - params[PARAM_RELIEF] -
	       (is_on_pv(window) ? params[PARAM_PV_RELIEF] : 0) +
	       (window.cuts ? params[PARAM_CUT_REDUCTION] : 0);
}

static bool is_shared(const struct gomoku *engine, int depth)
{
	return engine->claims && depth >= LEAST_CLAIMED_DEPTH;
}

static void set_claim(struct gomoku *engine, uint64_t key, bool claimed)
{
	atomic_store_explicit(&engine->claims[key % CLAIMS], claimed ? (uint32_t)(key >> 32) : 0,
			      memory_order_relaxed);
}

bool search_is_claimed(const struct gomoku *engine, point_t point, int depth)
{
	if (!is_shared(engine, depth))
		return false;

	uint64_t key = map_key_after(&engine->map, point);

	return atomic_load_explicit(&engine->claims[key % CLAIMS], memory_order_relaxed) ==
	       key >> 32;
}

int search_move(struct gomoku *engine, struct ordered_move choice, bool first,
		struct search_window window, int depth, int ply)
{
	struct threat_map *map = &engine->map;
	int alpha = window.alpha, score = alpha + 1;
	int rest = depth - move_cost(engine, choice.point);
	int less = first || rest <= 0 ? 0 : reduction(engine, choice.penalty, window, depth);
	bool on_pv = is_on_pv(window);
	struct search_window narrow = { -alpha - 1, -alpha, true };
	uint64_t key = map_key_after(map, choice.point);
	bool claims = !first && is_shared(engine, depth);

	__builtin_prefetch(table_bucket(&engine->table, key ^ engine->salt));
	if (claims)
		set_claim(engine, key, true);
	map_play(map, choice.point);
	if (less > 0)
		score = -search_node(engine, narrow, rest - less, ply + 1);
	narrow.cuts = !window.cuts;
	if (score > alpha && !(first && on_pv))
		score = -search_node(engine, narrow, rest, ply + 1);
	if (on_pv && (first || (score > alpha && score < window.beta)))
		score = -search_node(engine, reversed(window), rest, ply + 1);
	map_undo(map);
	if (claims)
		set_claim(engine, key, false);
	return score;
}

/* True if the node needs no more moves. */
static bool try_move(struct gomoku *engine, struct search_node *node, struct ordered_move choice)
{
	int score = search_move(engine, choice, node->tried_count == 0, node->window, node->depth,
				node->ply);

	node->tried[node->tried_count++] = choice.point;
	if (score > node->best)
		node->best = score;
	if (score > node->window.alpha) {
		node->move = choice.point;
		if (is_on_pv(node->window))
			pv_extend(engine, node->ply, choice.point);
		node->window.alpha = score;
	}
	return score >= node->window.beta || engine->stopped;
}

/* A loss counts as proven only if every move was tried, which is not done unless it matters. */
static bool prunes_rest(const struct gomoku *engine, struct search_node *node, int excess)
{
	if (node->best >= -EVAL_LIMIT)
		return true;
	if (node->loss_in || node->window.alpha < -EVAL_LIMIT ||
	    excess <= engine->params[PARAM_LOSING_WIDTH])
		return false;
	node->best = -EVAL_LIMIT;
	return true;
}

/* The further the node seems to be below alpha, the less likely is any late move to reach it. */
static int shortfall_penalty(const struct gomoku *engine, const struct search_node *node)
{
	int shortfall = node->window.alpha - node->guess;

	if (node->window.alpha > EVAL_LIMIT)
		return 0;
	shortfall = shortfall < -SCORE_ONE ? -SCORE_ONE : shortfall;
	shortfall = shortfall > 2 * SCORE_ONE ? 2 * SCORE_ONE : shortfall;
	return shortfall * engine->params[PARAM_SHORTFALL] / SCORE_ONE;
}

static void try_moves(struct gomoku *engine, struct search_node *node,
		      const struct point_set *moves)
{
	const int *params = engine->params;
	struct move_order order;
	point_t known = node->move && set_has(moves, node->move) ? node->move : POINT_NONE;

	if (known && try_move(engine, node, (struct ordered_move){ known }))
		return;

	int width = params[node->loss_in ? PARAM_DEFENCE_WIDTH : PARAM_WIDTH] +
		    params[PARAM_WIDTH_GROWTH] * node->depth / PLY +
		    (is_on_pv(node->window) ? params[PARAM_PV_WIDTH] : 0);
	int count =
		move_order_list(engine, &node->evaluation, moves, node->loss_in, node->ply, &order);
	int extra = shortfall_penalty(engine, node), waiting_count = 0;
	struct ordered_move waiting[GOMOKU_THREADS_MAX];

	for (int i = 0; i < count; i++) {
		struct ordered_move choice = move_order_next(engine, &order);

		choice.penalty = (int16_t)(choice.penalty + extra);
		if (choice.penalty > width && node->tried_count > 0 &&
		    prunes_rest(engine, node, choice.penalty - width))
			break;
		if (choice.point == known)
			continue;
		if (node->tried_count > 0 && waiting_count < GOMOKU_THREADS_MAX &&
		    search_is_claimed(engine, choice.point, node->depth))
			waiting[waiting_count++] = choice;
		else if (try_move(engine, node, choice))
			return;
	}
	for (int i = 0; i < waiting_count; i++)
		if (try_move(engine, node, waiting[i]))
			return;
}

static int expand(struct gomoku *engine, struct search_node *node, const struct point_set *moves)
{
	int alpha = node->window.alpha;

	node->tried_count = 0;
	node->best = node->loss_in ? score_of_win(-node->loss_in, node->ply) : -SCORE_INFINITE;
	engine->killers[node->ply + 2] = POINT_NONE;
	try_moves(engine, node, moves);
	if (engine->stopped || node->best == -SCORE_INFINITE)
		return 0;
	if (node->best < node->window.beta)
		return store_result(engine, node, node->best,
				    node->best > alpha ? BOUND_EXACT : BOUND_UPPER);
	if (node->tried_count > 0 && !node->loss_in)
		move_order_reward(engine, node->tried, node->tried_count, node->depth, node->ply);
	return store_result(engine, node, node->best, BOUND_LOWER);
}

/* Margins grow with the depth, and with how much the network expects a search to change. */
static bool is_far_ahead(const struct gomoku *engine, const struct search_node *node)
{
	const int *params = engine->params;
	int step = params[PARAM_FUTILITY] +
		   params[PARAM_FUTILITY_RISK] * node->evaluation.downside / 64;
	int margin = step * (node->depth + params[PARAM_FUTILITY_LEAD]) / PLY;

	if (map_has_threat(&engine->map, !engine->map.side, THREAT_FOUR_THREE))
		margin += params[PARAM_THREAT_MARGIN];
	return node->guess - margin >= node->window.beta && node->window.beta > -SCORE_PROVEN;
}

static bool is_far_behind(const struct gomoku *engine, const struct search_node *node)
{
	const int *params = engine->params;
	int step = params[PARAM_RAZOR] + params[PARAM_RAZOR_RISK] * node->evaluation.upside / 64;

	return node->guess + step * (node->depth + params[PARAM_RAZOR_LEAD]) / PLY <=
		       node->window.alpha &&
	       node->window.alpha < EVAL_LIMIT;
}

/* A position in which neither side has a plain win, and no four has to be blocked. */
static int search_open(struct gomoku *engine, struct search_node *node)
{
	struct threat_map *map = &engine->map;
	struct hash_entry entry = table_find(&engine->table, node->key);
	int score = shift_win(entry.score, -node->ply), beta = node->window.beta;
	bool on_pv = is_on_pv(node->window);
	struct point_set moves;

	if (!on_pv && entry_cuts_off(entry, score, node))
		return score;
	node->move = entry.move;
	make_guess(engine, node, entry);
	if (node->depth == 0 && node->guess >= beta)
		return store_result(engine, node, node->guess, BOUND_LOWER);
	if (!on_pv && is_far_ahead(engine, node))
		return node->guess;
	if ((!(entry.bound & BOUND_UPPER) || score >= SCORE_PROVEN) &&
	    (score = fours_search(engine, node->ply)) && (score >= beta || !node->depth)) {
		node->move = engine->pv[node->ply][0];
		return store_result(engine, node, score, BOUND_LOWER);
	}
	engine->pv[node->ply][0] = POINT_NONE;
	if (node->depth == 0)
		return store_result(engine, node, node->guess, BOUND_EXACT);
	if (!on_pv && is_far_behind(engine, node))
		return node->guess;
	if (!node->move && node->depth > 3 * PLY)
		node->depth -= engine->params[PARAM_UNKNOWN_REDUCTION];
	node->loss_in = threats_moves(map, &moves);
	return expand(engine, node, &moves);
}

static int block_four(struct gomoku *engine, struct search_window window, int depth, int ply)
{
	struct threat_map *map = &engine->map;
	point_t block = threats_find(map, !map->side, THREAT_FIVE);

	__builtin_prefetch(table_bucket(&engine->table, map_key_after(map, block) ^ engine->salt));
	map_play(map, block);

	int score = -search_node(engine, reversed(window), depth, ply + 1);

	map_undo(map);
	pv_extend(engine, ply, block);
	return score;
}

static int search_node(struct gomoku *engine, struct search_window window, int depth, int ply)
{
	struct threat_map *map = &engine->map;
	int win_in = threats_forced_win(map);
	struct search_node node; /* not zeroed: it is large, and this is the inner loop */

	engine->pv[ply][0] = POINT_NONE;
	if (++engine->nodes >= engine->next_check && !engine->stopped)
		check_limits(engine);
	if (win_in)
		return score_of_win(win_in, ply);
	if (engine->stopped || ply >= PLY_MAX - 1 || map->stones == map->width * map->height)
		return 0;
	if (window.alpha >= score_of_win(3, ply))
		return window.alpha;
	if (window.beta <= score_of_win(-4, ply))
		return window.beta;
	if (map_five_points(map, !map->side))
		return block_four(engine, window, depth, ply);
	/* Just past the horizon, an open three is still answered. */
	if (depth <= 0 && depth > -engine->params[PARAM_HORIZON] &&
	    map_has_threat(map, !map->side, THREAT_OPEN_FOUR))
		depth = 1;
	node.window = window;
	node.depth = depth > 0 ? depth : 0;
	node.ply = ply;
	node.key = map_key(map) ^ engine->salt;
	return search_open(engine, &node);
}
