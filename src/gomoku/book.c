#include "gomoku/book.h"

#include <string.h>

#include "rules/random.h"

point_t book_image(point_t point, int symmetry)
{
	int x = symmetry & 1 ? BOOK_SIZE - 1 - point_x(point) : point_x(point);
	int y = symmetry & 2 ? BOOK_SIZE - 1 - point_y(point) : point_y(point);

	return symmetry & 4 ? point_at(y, x) : point_at(x, y);
}

static point_t entry_move(const struct book_entry *entry, int number, int symmetry)
{
	const char *letters = entry->moves + 2 * number;

	return book_image(point_at(letters[0] - 'a', letters[1] - 'a'), symmetry);
}

static bool matches(const struct book_entry *entry, const struct board *board, int stones,
		    int symmetry)
{
	for (int i = 0; i < stones; i++)
		if (board->at[entry_move(entry, i, symmetry)] != BLACK + i % 2)
			return false;
	return true;
}

point_t book_move(enum five_rule rule, const struct board *board, enum color to_play, uint64_t seed)
{
	int stones = board_count(board, BLACK) + board_count(board, WHITE);
	int first = random_below(&seed, 8);

	if (board->width != BOOK_SIZE || board->height != BOOK_SIZE ||
	    (int)to_play != BLACK + stones % 2)
		return POINT_NONE;
	for (const struct book_entry *entry = book_entries; *entry->moves; entry++) {
		if (entry->rule != rule || (int)strlen(entry->moves) != 2 * (stones + 1))
			continue;
		for (int i = 0; i < 8; i++)
			if (matches(entry, board, stones, first ^ i))
				return entry_move(entry, stones, first ^ i);
	}
	return POINT_NONE;
}
