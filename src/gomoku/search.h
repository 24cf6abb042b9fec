/* The engine's state, and the functions that its files share. Scores are for the side to play. */
#pragma once

#include "gomoku/gomoku.h"
#include "gomoku/kernels.h"
#include "gomoku/parameters.h"
#include "gomoku/transposition.h"

#define PLY 16 /* depths count sixteenths of a move */
#define PLY_MAX 120
#define SCORE_WIN 30000 /* less the plies from the root to the five */
#define SCORE_PROVEN (SCORE_WIN - 1000)
#define SCORE_INFINITE (SCORE_WIN + 1)
#define CLAIMS 1024

struct ordered_move {
	point_t point;
	int16_t penalty;
};

struct root_move {
	struct gomoku_line line;
	int penalty;
};

struct gomoku {
	struct threat_map map;
	struct eval eval;
	struct transposition_table table; /* a helper's is the leader's */
	const uint8_t *weights;           /* gomoku_weights, except in gomoku-lab */
	int params[PARAMS];

	/* The engines of the other threads, which search the same position to fill the table. */
	struct search_helper *helpers[GOMOKU_THREADS_MAX - 1];
	int helpers_running;
	bool helpers_refused; /* by the system */
	/* The leader's list of the positions being searched, or NULL with one thread. */
	_Atomic uint32_t *claims;
	_Alignas(64) _Atomic uint32_t claim_list[CLAIMS];

	const struct gomoku_job *job;
	double started, deadline; /* 0 for none */
	int64_t nodes, node_limit, next_check;
	bool stopped;
	int depth_limit;
	int noise;     /* the most that a weak level misjudges a position by */
	int fours_max; /* the longest run of fours that it sees */
	uint64_t salt; /* keeps different levels' table entries apart */

	int16_t history[2][BIAS_CELLS];
	point_t killers[PLY_MAX + 2];
	point_t pv[PLY_MAX + 2][GOMOKU_PV]; /* each ends with POINT_NONE */
	struct root_move roots[MAP_POINTS];
	int root_count;
	int best_depth; /* of the round that last gave the first root its score */
};

/* The bounds of a search. `cuts` is whether it is expected to reach beta. */
struct search_window {
	int alpha, beta;
	bool cuts;
};

/* An engine with no table, or NULL. */
struct gomoku *search_allocate(void);
/* Takes the job's position, level and limits. False if it needs no search: see `roots`. */
bool search_set_job(struct gomoku *engine, const struct gomoku_job *job);

/* Starts the job's other threads. The leader's limits and table must be set. */
void helpers_start(struct gomoku *leader);
/* Stops them, adds their nodes to the result, and takes a helper's move if it saw deeper. */
void helpers_finish(struct gomoku *leader, struct gomoku_result *result);
void helpers_free(struct gomoku *leader);

/* Plays a move, searches it as the first or as a later one of its node, and takes it back. */
int search_move(struct gomoku *engine, struct ordered_move choice, bool first,
		struct search_window window, int depth, int ply);

/* Whether another thread is searching this move, which had then better wait until last. */
bool search_is_claimed(const struct gomoku *engine, point_t point, int depth);

/* The score of a win by fours alone, or 0. It leaves the line in pv[ply]. */
int fours_search(struct gomoku *engine, int ply);

/* Lists the legal ones of these moves, and returns their number. */
int move_order_list(struct gomoku *engine, const struct net_output *evaluation,
		    const struct point_set *moves, bool threatened, int ply,
		    struct move_order *order);
/* Learns from a cut-off by the last of the moves tried. */
void move_order_reward(struct gomoku *engine, const point_t *tried, int count, int depth, int ply);

/* Level 1's move among the root's. */
int beginner_choose(struct gomoku *engine, uint64_t seed);

/* Searches ever deeper among `roots`, and keeps the result up to date. */
void root_search(struct gomoku *engine, struct gomoku_result *result);
void root_report(struct gomoku *engine, int lines, struct gomoku_result *result);

double search_clock(void);

/* Takes the remaining move with the smallest penalty. */
static inline struct ordered_move move_order_next(const struct gomoku *engine,
						  struct move_order *order)
{
	unsigned rank = engine->eval.kernels->take_rank(order);

	return (struct ordered_move){ (point_t)(rank & 0xffff), (int16_t)(rank >> 16) };
}

static inline int score_of_win(int plies, int ply)
{
	return plies > 0 ? SCORE_WIN - ply - plies : -SCORE_WIN + ply - plies;
}

static inline void pv_extend(struct gomoku *engine, int ply, point_t move)
{
	point_t *line = engine->pv[ply];

	line[0] = move;
	__builtin_memcpy(line + 1, engine->pv[ply + 1], (GOMOKU_PV - 2) * sizeof *line);
	line[GOMOKU_PV - 1] = POINT_NONE;
}
