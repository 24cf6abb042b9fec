/* The Match-3 game of Unity's ML-Agents example: runs clear, pieces fall, and new ones drop in. */
#include "env/match3.h"
#include "rules/random.h"

#define REWARD_A_POINT 0.01f
#define MAX_CASCADES 200 /* few colours on a large board would never come to rest */
#define MAX_CELLS (MATCH3_MAX_SIZE * (MATCH3_MAX_SIZE + 1))

static int piece_points(const struct hoshi_match3_board *board, int cell)
{
	return board->special[cell] + 1;
}

/* Three pieces in ten are special. Of N kinds, the first has N shares of those and the last 1. */
static void new_piece(struct hoshi_match3_board *board, int cell)
{
	int kinds = board->specials, shares = kinds * (kinds + 1) / 2, special = 0;
	int draw = random_below(&board->random, 10 * shares) - 7 * shares;

	for (int weight = kinds; weight > 0; draw -= 3 * weight--)
		special += draw >= 0;
	board->color[cell] = (uint8_t)random_below(&board->random, board->colors);
	board->special[cell] = (uint8_t)special;
}

/* Sets the mark of each cell in a run to 1. Returns whether there are any. */
static bool mark_runs(const struct hoshi_match3_board *board, int cells, uint8_t *marks)
{
	const uint8_t *at = board->color;
	int stride = board->stride;
	lanes_t any = { 0 };

	for (int cell = 0; cell < cells; cell += LANES, at += LANES) {
		lanes_t colors = lanes_load(at);
		lanes_t in_run = match3_filled(colors) &
				 (match3_in_run(colors, at, 1) | match3_in_run(colors, at, stride));

		lanes_store(marks + cell, in_run & 1);
		any |= in_run;
	}
	return lanes_any(any);
}

static void remove_piece(struct hoshi_match3_board *board, int cell)
{
	uint8_t *color = board->color, *special = board->special;
	int stride = board->stride, top_row = (board->rows - 1) * stride;

	for (; cell < top_row; cell += stride) {
		color[cell] = color[cell + stride];
		special[cell] = special[cell + stride];
	}
	new_piece(board, cell);
}

/* Clears runs until none is left. Returns their points. */
static int cascade(struct hoshi_match3_board *board)
{
	int cells = (board->rows - 1) * board->stride + board->columns, points = 0;
	uint8_t marks[MAX_CELLS + LANES];

	for (int round = 0; round < MAX_CASCADES && mark_runs(board, cells, marks); round++) {
		/* From the top, so that no marked piece falls before its turn. */
		for (uint8_t *mark = marks + cells; (mark = memrchr(marks, 1, mark - marks));) {
			points += piece_points(board, (int)(mark - marks));
			remove_piece(board, (int)(mark - marks));
		}
	}
	return points;
}

static void deal(struct hoshi_match3_board *board)
{
	for (int row = 0; row < board->rows; row++)
		for (int column = 0; column < board->columns; column++)
			new_piece(board, row * board->stride + column);
	cascade(board);
}

static bool deal_again(struct hoshi_match3_board *board)
{
	deal(board);
	return true;
}

static void exchange(uint8_t *cells, struct hoshi_match3_swap swap)
{
	uint8_t first = cells[swap.a];

	cells[swap.a] = cells[swap.b];
	cells[swap.b] = first;
}

static float move(struct hoshi_match3_board *board, struct hoshi_match3_swap swap)
{
	exchange(board->color, swap);
	exchange(board->special, swap);
	return REWARD_A_POINT * (float)cascade(board);
}

/* The points of the pieces that one moving from `from` to `to` would join along `step`. */
static int run_points(const struct hoshi_match3_board *board, int from, int to, int step)
{
	int length = 1, points = 0;

	for (int way = -step; way <= step; way += 2 * step)
		for (int cell = to + way; cell != from && board->color[cell] == board->color[from];
		     cell += way, length++)
			points += piece_points(board, cell);
	return length >= 3 ? points : 0;
}

static int landing_points(const struct hoshi_match3_board *board, int from, int to)
{
	int joined = run_points(board, from, to, 1) + run_points(board, from, to, board->stride);

	return joined ? joined + piece_points(board, from) : 0;
}

/* Only the runs that the swap itself makes. */
static int points(const struct hoshi_match3_board *board, struct hoshi_match3_swap swap)
{
	return landing_points(board, swap.a, swap.b) + landing_points(board, swap.b, swap.a);
}

const struct hoshi_match3_game hoshi_match3_example = {
	.deal = deal,
	.move = move,
	.points = points,
	.no_moves = deal_again,
};
