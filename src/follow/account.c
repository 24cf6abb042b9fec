#include "follow/account.h"

void account_board(const struct account *account, int count, struct board *board)
{
	*board = account->start;
	for (int i = 0; i < count; i++)
		rules_play(account->rules, board, account->steps[i].move);
}

enum color account_turn(const struct account *account, int count)
{
	return count ? opponent(account->steps[count - 1].move.color) : account->first;
}

int account_common(const struct account *a, const struct account *b)
{
	int count = 0;

	if (a->start.hash != b->start.hash)
		return -1;
	while (count < a->count && count < b->count &&
	       move_same(a->steps[count].move, b->steps[count].move))
		count++;
	return count;
}

const char *doubt_in_words(enum doubt doubt)
{
	static const char *const words[] = {
		[DOUBT_ORDER] = "the order of the moves here is a guess.",
		[DOUBT_UNSEEN] = "a pass, or a move that was not seen.",
		[DOUBT_FAINT] = "this stone was seen only faintly.",
		[DOUBT_MOVED] = "this stone first lay on a neighbouring point.",
		[DOUBT_LOST] = "this stone later left the board without being captured.",
	};

	return words[doubt];
}
