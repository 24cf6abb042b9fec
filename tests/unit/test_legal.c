#include "rules/legal.h"
#include "rules/random.h"
#include "unit.h"

#define MOST_MOVES 900

/* Plays at random, and holds every point of every position to the referee's verdict. */
static void compare_in_a_game(const struct rules *rules, int width, int height, uint64_t seed,
			      int verdicts[])
{
	struct legal legal = { 0 };
	struct board board;
	uint64_t seen[MOST_MOVES];
	enum color color = BLACK;

	board_init(&board, width, height);
	for (int moves = 0; moves < MOST_MOVES && moves < 6 * width * height; moves++) {
		struct move chosen = { color, POINT_PASS };
		uint8_t allowed[BOARD_CELLS];
		int choices = 1;

		seen[moves] = rules_situation(&board, color);
		legal_moves(&legal, rules, &board, color, seen, moves + 1, allowed);
		board_foreach(&board, point) {
			enum verdict verdict = rules_check(
				rules, &board, (struct move){ color, point }, seen, moves + 1);

			if (allowed[point] != (verdict == MOVE_LEGAL))
				ck_abort_msg("%s, move %d, %s: %s", rules->name, moves,
					     point_name(rules->game, &board, point).text,
					     verdict_reason(verdict));
			verdicts[verdict]++;
			if (allowed[point] && random_below(&seed, ++choices) == 0)
				chosen.point = point;
		}
		legal_play(&legal, rules, &board, chosen);
		color = opponent(color);
	}
}

START_TEST(go_agrees_with_the_referee)
{
	int verdicts[MOVE_DOUBLE_THREE + 1] = { 0 };

	for (const struct rules *rules = rules_table; rules->game == &game_go; rules++) {
		for (int seed = 0; seed < 150; seed++)
			compare_in_a_game(rules, 2 + seed % 5, 2 + seed % 4, seed, verdicts);
		compare_in_a_game(rules, 19, 19, 1, verdicts);
		compare_in_a_game(rules, BOARD_MAX, BOARD_MAX, 2, verdicts);
	}
	ck_assert(verdicts[MOVE_KO] && verdicts[MOVE_SUPERKO] && verdicts[MOVE_SUICIDE]);
}
END_TEST

START_TEST(five_in_a_row_agrees_with_the_referee)
{
	int verdicts[MOVE_DOUBLE_THREE + 1] = { 0 };

	for (int seed = 0; seed < 4; seed++) {
		compare_in_a_game(rules_find("freestyle"), 15, 9, seed, verdicts);
		compare_in_a_game(rules_find("renju"), 15, 15, seed, verdicts);
	}
	ck_assert(verdicts[MOVE_DOUBLE_THREE] && verdicts[MOVE_OVERLINE]);
}
END_TEST

void unit_tests(TCase *tests)
{
	tcase_add_test(tests, go_agrees_with_the_referee);
	tcase_add_test(tests, five_in_a_row_agrees_with_the_referee);
}
