/* How a Go stone is played: captures, suicide and simple ko. */
#include "rules/rules.h"

/* With no branch, because which side is empty cannot be predicted. */
static bool touches_empty(const struct board *board, point_t point)
{
	const uint8_t *at = &board->at[point];

	return at[-BOARD_STRIDE] * at[-1] * at[1] * at[BOARD_STRIDE] == EMPTY;
}

/* Stops at the first liberty, so that the common case costs a few reads. */
static bool has_liberty(const struct board *board, point_t start)
{
	if (touches_empty(board, start))
		return true;

	bool seen[BOARD_CELLS] = { false };
	point_t pending[BOARD_CELLS];
	int count = 1;

	pending[0] = start;
	seen[start] = true;
	while (count > 0) {
		point_t point = pending[--count];

		for (int side = 0; side < 4; side++) {
			point_t next = (point_t)(point + board_neighbours[side]);

			if (board->at[next] == board->at[start] && !seen[next]) {
				if (touches_empty(board, next))
					return true;
				seen[next] = true;
				pending[count++] = next;
			}
		}
	}
	return false;
}

static int capture(struct board *board, point_t start)
{
	point_t chain[BOARD_CELLS];
	int count = board_chain(board, start, chain);

	board->captures[opponent(board->at[start])] += count;
	for (int i = 0; i < count; i++)
		board_set(board, chain[i], EMPTY);
	return count;
}

static bool is_enclosed_by(const struct board *board, point_t point, enum color color)
{
	for (int side = 0; side < 4; side++) {
		enum color neighbour = board->at[point + board_neighbours[side]];

		if (neighbour != color && neighbour != RIM)
			return false;
	}
	return true;
}

static void go_place(struct board *board, struct move move)
{
	enum color enemy = opponent(move.color);
	bool in_eye = is_enclosed_by(board, move.point, enemy);
	point_t taken_at = POINT_NONE;
	int taken = 0;

	board_set(board, move.point, move.color);
	for (int side = 0; side < 4; side++) {
		point_t next = (point_t)(move.point + board_neighbours[side]);

		if (board->at[next] == enemy && !has_liberty(board, next)) {
			taken += capture(board, next);
			taken_at = next;
		}
	}
	if (taken == 0 && !has_liberty(board, move.point))
		capture(board, move.point);
	board->ko = taken == 1 && in_eye ? (struct move){ enemy, taken_at } : (struct move){ 0 };
}

static enum verdict go_check(const struct rules *rules, const struct board *board, struct move move)
{
	if (move_same(move, board->ko))
		return MOVE_KO;
	if (touches_empty(board, move.point))
		return MOVE_LEGAL;

	struct board after = *board;

	go_place(&after, move);
	if (after.at[move.point] != EMPTY)
		return MOVE_LEGAL;
	/* A lone stone's suicide is only a pass, and engines refuse it under every rule set. */
	return rules->suicide && after.hash != board->hash ? MOVE_LEGAL : MOVE_SUICIDE;
}

const struct game game_go = {
	.name = "go",
	.sgf_number = 1,
	.min_size = 2,
	.max_size = BOARD_MAX,
	.usual_size = 19,
	.columns = "ABCDEFGHJKLMNOPQRSTUVWXYZ",
	.counted = true,
	.place = go_place,
	.check = go_check,
};
