/* Level 1: one look at each point through a table of scores, with no thought for the reply. */
#include "gomoku/search.h"
#include "rules/random.h"

/* It blocks a four for certain, and an open three only about every other time. */
static const int to_make[SHAPES] = { 0, 0, 1, 3, 8, 10, 24, 20, 90, 200, 9000 };
static const int to_stop[SHAPES] = { 0, 0, 0, 1, 4, 4, 10, 8, 10, 20, 2000 };
#define WHIM 20

int beginner_choose(struct gomoku *engine, uint64_t seed)
{
	const struct field *field = &engine->field;
	int best = 0, best_score = -1;

	for (int i = 0; i < engine->root_count; i++) {
		point_t point = engine->roots[i].line.pv[0];
		int score = random_below(&seed, WHIM);

		for (int ray = 0; ray < RAYS; ray += 2)
			score += to_make[FIELD_LINE(field, shape, field->side, point, ray)] +
				 to_stop[FIELD_LINE(field, shape, !field->side, point, ray)];
		if (score > best_score) {
			best = i;
			best_score = score;
		}
	}
	return best;
}
