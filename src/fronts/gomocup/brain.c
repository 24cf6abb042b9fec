#include "fronts/gomocup/brain.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/lines.h"
#include "base/loop.h"
#include "base/text.h"
#include "config.h"
#include "engine/gomocup_text.h"
#include "fronts/gomocup/brain_limits.h"
#include "rules/notation.h"

#define LINE_LIMIT 65536
#define POLL_SECONDS 0.25 /* for an END that comes while it thinks */
#define STONES_MAX (BOARD_MAX * BOARD_MAX)

/* The protocol has no colours: stones are the brain's or the opponent's. */
enum owner { OWN = 1, THEIRS };

struct brain_stones {
	struct move all[STONES_MAX]; /* in the order played, with an owner for a colour */
	int count;
};

struct brain {
	struct lines input;
	char *waiting; /* a line that was read while it thought */
	bool input_ended, quitting;
	double asked_at, polled_at;

	struct brain_limits limits;
	char *bad_info; /* an INFO that was refused; the protocol lets only a later answer say so */
	struct gomoku *engine;
	size_t engine_bytes;

	struct board empty; /* of no size before START */
	struct brain_stones stones;
};

static void read_more(struct brain *brain)
{
	char bytes[4096];
	ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);

	for (ssize_t i = 0; i < count; i++)
		if (bytes[i] == '\r')
			bytes[i] = '\n';
	if (count > 0) {
		lines_feed(&brain->input, bytes, (size_t)count);
	} else if (count == 0 || (errno != EINTR && errno != EAGAIN)) {
		lines_finish(&brain->input);
		brain->input_ended = true;
	}
}

/* The next line that is not blank, to be freed. NULL at the end, or if it would have to wait. */
static char *next_line(struct brain *brain, bool wait)
{
	struct pollfd input = { STDIN_FILENO, POLLIN };
	char *line;

	while (!brain->waiting) {
		enum line_status status = lines_next(&brain->input, &line);

		if (status == LINE_TOO_LONG)
			return g_strdup("(a line too long for the limit of 64 KiB)");
		if (status == LINE_READY && *g_strstrip(line))
			return g_strdup(line + text_mark_length(line));
		if (status == LINE_NONE && (brain->input_ended || !poll(&input, 1, wait ? -1 : 0)))
			return NULL;
		if (status == LINE_NONE)
			read_more(brain);
	}
	return g_steal_pointer(&brain->waiting);
}

static bool is_told_to_end(void *data)
{
	struct brain *brain = data;

	if (loop_seconds() < brain->polled_at + POLL_SECONDS)
		return false;
	brain->waiting = next_line(brain, false);
	if (brain->waiting && gomocup_after(brain->waiting, "END"))
		return true;
	brain->polled_at = loop_seconds();
	return false;
}

static int find_stone(const struct brain_stones *stones, point_t point)
{
	for (int i = 0; i < stones->count; i++)
		if (stones->all[i].point == point)
			return i;
	return -1;
}

static bool find_point(const struct brain *brain, const int *xy, point_t *point, GError **error)
{
	if (!brain->empty.width)
		return fail(error, "START must come first");
	if (!board_contains(&brain->empty, xy[0], xy[1]))
		return fail(error, "%d,%d is off the board", xy[0], xy[1]);
	*point = point_at(xy[0], xy[1]);
	return true;
}

static bool read_point(const struct brain *brain, const char *text, point_t *point, GError **error)
{
	int xy[2];

	if (gomocup_numbers(text, xy, 2) != 2)
		return fail(error, "a point is written X,Y");
	return find_point(brain, xy, point, error);
}

static bool add_stone(struct brain_stones *stones, point_t point, enum owner owner, GError **error)
{
	if (find_stone(stones, point) >= 0)
		return fail(error, "%d,%d is occupied", point_x(point), point_y(point));
	stones->all[stones->count++] = (struct move){ owner, point };
	return true;
}

/* The brain is to move, so it is White if it has the fewer stones. */
static void make_line(const struct brain *brain, const struct brain_stones *stones,
		      struct line *line)
{
	int lead = 0;

	for (int i = 0; i < stones->count; i++)
		lead += stones->all[i].color == OWN ? 1 : -1;

	enum color own = lead < 0 ? WHITE : BLACK;

	line_init(line, brain_limits_rules(&brain->limits), &brain->empty, 0);
	for (const struct move *stone = stones->all; stone < stones->all + stones->count; stone++)
		line_add(line,
			 (struct move){ stone->color == OWN ? own : opponent(own), stone->point });
	line->to_play = own;
}

/* On success the caller clears the line. */
static bool prepare(struct brain *brain, const struct brain_stones *stones, struct line *line,
		    struct gomoku_job *job, GError **error)
{
	size_t bytes = brain_limits_memory(&brain->limits);

	if (!brain->empty.width)
		return fail(error, "START must come first");
	if (!brain_limits_rules(&brain->limits))
		return fail(error, "rule %.0f is not played here: 0, 1 and 4 are",
			    brain->limits.rule);
	/* The engine is kept through small changes of timeout_turn, so that its table survives. */
	if (!brain->engine || bytes > 4 * brain->engine_bytes ||
	    (brain->limits.max_memory > 0 && bytes < brain->engine_bytes)) {
		gomoku_free(brain->engine);
		brain->engine = gomoku_new(brain->engine_bytes = bytes);
	}
	if (!brain->engine)
		return fail(error, "out of memory");
	make_line(brain, stones, line);
	*job = (struct gomoku_job){ line, .seed = g_random_int(), .interrupted = is_told_to_end,
				    .data = brain };
	brain_limits_plan(&brain->limits, loop_seconds() - brain->asked_at, job);
	return true;
}

/* The protocol has no pass. And if it was Black who passed, the brain only seems to be Black. */
static bool move_on_forbidden_point(struct brain *brain, const struct brain_stones *stones,
				    GError **error)
{
	board_foreach(&brain->empty, point)
		if (find_stone(stones, point) < 0) {
			brain->stones = *stones;
			puts("MESSAGE every empty point is forbidden to Black");
			printf("%d,%d\n", point_x(point), point_y(point));
			return add_stone(&brain->stones, point, OWN, error);
		}
	return fail(error, "there is no legal move");
}

/* Plays a move in this position. On failure the brain keeps its old stones. */
static bool move_in(struct brain *brain, const struct brain_stones *stones, GError **error)
{
	struct gomoku_result result;
	const struct gomoku_line *best = result.lines;
	struct gomoku_job job;
	struct line line;

	if (!prepare(brain, stones, &line, &job, error))
		return false;
	gomoku_think(brain->engine, &job, &result);
	line_clear(&line);
	if (result.count == 0)
		return move_on_forbidden_point(brain, stones, error);
	brain->stones = *stones;
	if (job.threads < (int)brain->limits.thread_num)
		printf("MESSAGE max_memory has room for only %d of the threads\n", job.threads);
	if (result.threads_refused)
		puts("MESSAGE the system refused some of the threads");
	if (result.depth > 0)
		printf("MESSAGE depth %d %s %d nodes %" G_GINT64_FORMAT " time %.0f\n",
		       result.depth, best->win_in ? "win" : "score",
		       best->win_in ? best->win_in : best->score, result.nodes,
		       1000 * result.seconds);
	printf("%d,%d\n", point_x(best->pv[0]), point_y(best->pv[0]));
	return add_stone(&brain->stones, best->pv[0], OWN, error);
}

static bool run_restart(struct brain *brain, const char *text, GError **error)
{
	if (!brain->empty.width)
		return fail(error, "START must come first");
	brain->stones.count = 0;
	brain->limits.seconds_spent = 0;
	puts("OK");
	return true;
}

static bool run_start(struct brain *brain, const char *text, GError **error)
{
	int size[2], count = gomocup_numbers(text, size, 2);

	if (count < 1 || !size_fits(&game_five, size[0], size[count - 1]))
		return fail(error, "a board has %d to %d lines", game_five.min_size,
			    game_five.max_size);
	board_init(&brain->empty, size[0], size[count - 1]);
	return run_restart(brain, text, error);
}

static bool run_begin(struct brain *brain, const char *text, GError **error)
{
	if (brain->stones.count > 0)
		return fail(error, "the game has begun");
	return move_in(brain, &(struct brain_stones){ 0 }, error);
}

static bool run_turn(struct brain *brain, const char *text, GError **error)
{
	struct brain_stones stones = brain->stones;
	point_t point = POINT_NONE;

	return read_point(brain, text, &point, error) && add_stone(&stones, point, THEIRS, error) &&
	       move_in(brain, &stones, error);
}

static bool read_stone(const struct brain *brain, const char *text, bool owned,
		       struct brain_stones *stones, GError **error)
{
	int numbers[3] = { 0, 0, stones->count % 2 ? OWN : THEIRS };
	point_t point = POINT_NONE;

	if (gomocup_numbers(text, numbers, 3) != 2 + owned ||
	    (numbers[2] != OWN && numbers[2] != THEIRS))
		return fail(error, "a stone is written %s", owned ? "X,Y,1 or X,Y,2" : "X,Y");
	return find_point(brain, numbers, &point, error) &&
	       add_stone(stones, point, numbers[2], error);
}

/* Reads on to DONE after a bad line, so that the list gets one answer. */
static bool read_stones(struct brain *brain, bool owned, struct brain_stones *stones,
			GError **error)
{
	bool valid = true;

	for (stones->count = 0;;) {
		g_autofree char *line = next_line(brain, true);

		brain->quitting = !line || gomocup_after(line, "END");
		if (brain->quitting)
			return valid && fail(error, "DONE is missing");
		if (gomocup_after(line, "DONE"))
			return valid;
		valid = valid && read_stone(brain, line, owned, stones, error);
	}
}

static bool run_board(struct brain *brain, const char *text, GError **error)
{
	struct brain_stones stones;

	return read_stones(brain, true, &stones, error) && move_in(brain, &stones, error);
}

static bool run_swap2(struct brain *brain, const char *text, GError **error)
{
	struct swap2_choice choice;
	struct gomoku_job job;
	struct brain_stones stones;
	struct line line;

	if (!read_stones(brain, false, &stones, error))
		return false;
	if (stones.count != 0 && stones.count != SWAP2_OPENING && stones.count != SWAP2_EXTENDED)
		return fail(error, "Swap2 lists none, three or five stones");
	if (!prepare(brain, &stones, &line, &job, error))
		return false;
	gomoku_swap2(brain->engine, &job, &choice);
	line_clear(&line);

	g_autoptr(GString) reply = g_string_new(choice.count ? "" : "SWAP");

	for (int i = 0; i < choice.count; i++) {
		gomocup_append_point(reply, choice.points[i]);
		add_stone(&stones, choice.points[i], OWN, NULL);
	}
	/* TURN may follow, though managers send BOARD. */
	for (int i = 0; i < stones.count; i++)
		stones.all[i].color = (stones.count - i) % 2 ? OWN : THEIRS;
	brain->stones = stones;
	puts(reply->str);
	return true;
}

static bool run_takeback(struct brain *brain, const char *text, GError **error)
{
	struct brain_stones *stones = &brain->stones;
	point_t point = POINT_NONE;

	if (!read_point(brain, text, &point, error))
		return false;

	int index = find_stone(stones, point);

	if (index < 0)
		return fail(error, "%d,%d is empty", point_x(point), point_y(point));
	memmove(stones->all + index, stones->all + index + 1,
		(size_t)(--stones->count - index) * sizeof *stones->all);
	puts("OK");
	return true;
}

static bool run_play(struct brain *brain, const char *text, GError **error)
{
	point_t point = POINT_NONE;

	if (!read_point(brain, text, &point, error) ||
	    !add_stone(&brain->stones, point, OWN, error))
		return false;
	printf("%d,%d\n", point_x(point), point_y(point));
	return true;
}

static bool run_about(struct brain *brain, const char *text, GError **error)
{
	puts("name=\"Hoshi\", version=\"" PACKAGE_VERSION "\", author=\"The Hoshi project\"");
	return true;
}

static const struct {
	const char *name;
	bool (*run)(struct brain *brain, const char *text, GError **error);
} commands[] = {
	{ "START", run_start },       { "RECTSTART", run_start }, { "RESTART", run_restart },
	{ "BEGIN", run_begin },       { "TURN", run_turn },       { "BOARD", run_board },
	{ "SWAP2BOARD", run_swap2 },  { "PLAY", run_play },       { "ABOUT", run_about },
	{ "TAKEBACK", run_takeback },
};

static void answer(struct brain *brain, const char *line)
{
	g_autofree char *bad_info = g_steal_pointer(&brain->bad_info);
	g_autofree char *shown = text_excerpt(line);
	g_autoptr(GError) error = NULL;

	if (bad_info)
		printf("MESSAGE ignored '%s': its value is no number in range\n", bad_info);
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		const char *rest = gomocup_after(line, commands[i].name);

		if (rest && !commands[i].run(brain, rest, &error))
			printf("ERROR %s\n", error->message);
		if (rest)
			return;
	}
	printf("UNKNOWN %s\n", shown);
}

void brain_run(void)
{
	struct brain brain = { .limits = brain_usual_limits };
	char *line;

	lines_init(&brain.input, LINE_LIMIT);
	for (; !brain.quitting && (line = next_line(&brain, true)); g_free(line)) {
		const char *info = gomocup_after(line, "INFO");

		brain.asked_at = brain.polled_at = loop_seconds();
		if (gomocup_after(line, "END"))
			brain.quitting = true;
		else if (!info)
			answer(&brain, line);
		else if (!brain_limits_set(&brain.limits, info) && !brain.bad_info)
			brain.bad_info = text_excerpt(line);
		brain.quitting |= fflush(stdout) != 0;
		brain.limits.seconds_spent += loop_seconds() - brain.asked_at;
	}
	gomoku_free(brain.engine);
	g_free(brain.bad_info);
	g_free(brain.waiting);
	lines_clear(&brain.input);
}
