/* The driver of Gomocup brains. Some stop thinking at any line, so none is sent meanwhile. */
#include <math.h>
#include <string.h>

#include "base/loop.h"
#include "base/text.h"
#include "engine/driver.h"
#include "engine/gomocup_text.h"

#define FIRST_PROBE_SECONDS 0.5 /* after which a brain is taken not to answer ABOUT */
#define PROBE_AGAIN_SECONDS 0.005

enum awaited {
	AWAIT_NOTHING,
	AWAIT_START,
	AWAIT_RESTART,
	AWAIT_MOVE,
	AWAIT_SWAP2,
	AWAIT_RAW,
	AWAIT_PROBE,
	AWAIT_REPEAT /* of its first reply to a probe, which shows where that ended */
};

struct gomocup {
	struct engine *engine;
	const struct request *request;
	enum awaited awaited;

	const struct rules *rules; /* with the size of `known`, the game that it was started for */
	bool started, fresh;       /* it has said OK; and has had no stone since */
	struct board known;        /* after its last move, */
	enum color color;          /* which was of this colour; EMPTY if its board is in doubt */

	char *about;       /* its reply to the first probe; NULL if it has given none */
	bool probe_due;    /* it has answered a request, and may not be listening yet */
	int probes_open;   /* sent since that answer, and not replied to */
	double probe_wait; /* in seconds; 0 before the first probe */
	struct timer *probe_timer;
	bool about_varies; /* its reply is not always the same one line, so it is probed no more */
	bool about_may_continue; /* lines of that reply may still come, up to its first answer */
};

G_GNUC_PRINTF(3, 4)
static void send_line(struct gomocup *self, enum awaited reply, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *line = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	/* The protocol promises CRLF. */
	g_autofree char *ended = g_strconcat(line, "\r", NULL);

	self->awaited = reply;
	engine_send(self->engine, ended);
}

static void send_info(struct gomocup *self, const char *key, double value)
{
	send_line(self, AWAIT_NOTHING, "INFO %s %.0f", key,
		  floor(MIN(value, GOMOCUP_NO_TIME_LIMIT)));
}

static void send_times(struct gomocup *self)
{
	const struct engine_spec *spec = engine_spec(self->engine);
	const struct time_control *control = &self->request->control;
	bool timed = control->system != TIME_NONE;
	double left = timed ? clock_until_loss(&self->request->clock, control) : INFINITY;
	double turn = engine_move_seconds(spec, self->request);

	/* The protocol knows only a plain allowance for the game, which a brain shares out. */
	if (control->system == TIME_ABSOLUTE && spec->move_time == 0)
		turn = left;
	send_info(self, "timeout_turn", 1000 * turn);
	send_info(self, "timeout_match", timed ? 1000 * MAX(control->main, left) : 0);
	send_info(self, "time_left", 1000 * left);
}

static void send_start(struct gomocup *self)
{
	if (self->known.width == self->known.height)
		send_line(self, AWAIT_START, "START %d", self->known.width);
	else
		send_line(self, AWAIT_START, "RECTSTART %d,%d", self->known.width,
			  self->known.height);
}

static void send_stone(struct gomocup *self, struct move stone)
{
	send_line(self, AWAIT_NOTHING, "%d,%d,%d", point_x(stone.point), point_y(stone.point),
		  stone.color == self->request->line.to_play ? 1 : 2);
}

/* Some brains take the colours from the order, so set-up stones go by turns. */
static void send_board(struct gomocup *self, const struct line *line)
{
	point_t next[] = { [BLACK] = point_at(0, 0), [WHITE] = point_at(0, 0) };

	send_line(self, AWAIT_NOTHING, "BOARD");
	for (enum color color = BLACK; next[BLACK] || next[WHITE]; color = opponent(color)) {
		point_t point = next[color];

		while (point && line->start.at[point] != color)
			point = board_next(&line->start, point);
		if (point)
			send_stone(self, (struct move){ color, point });
		next[color] = point ? board_next(&line->start, point) : POINT_NONE;
	}
	for (size_t i = 0; i < line->count; i++)
		if (point_is_place(line->moves[i].point))
			send_stone(self, line->moves[i]);
	send_line(self, AWAIT_MOVE, "DONE");
}

static void send_swap2(struct gomocup *self, const struct line *line)
{
	send_line(self, AWAIT_NOTHING, "SWAP2BOARD");
	for (size_t i = 0; i < line->count; i++)
		send_line(self, AWAIT_NOTHING, "%d,%d", point_x(line->moves[i].point),
			  point_y(line->moves[i].point));
	send_line(self, AWAIT_SWAP2, "DONE");
}

/* The one stone by which this board differs from the brain's, or POINT_NONE. */
static point_t find_added_stone(const struct gomocup *self, const struct line *line,
				const struct board *board)
{
	struct move last = line->count > 0 ? line->moves[line->count - 1] : (struct move){ 0 };
	struct board expected = self->known;

	if (self->color != line->to_play || !point_is_place(last.point) ||
	    last.color == self->color || expected.at[last.point] != EMPTY)
		return POINT_NONE;
	board_set(&expected, last.point, last.color);
	return expected.hash == board->hash ? last.point : POINT_NONE;
}

static bool must_pass(const struct line *line, const struct board *board)
{
	board_foreach(board, point)
		if (board->at[point] == EMPTY &&
		    line_check(line, (struct move){ line->to_play, point }) == MOVE_LEGAL)
			return false;
	return true;
}

static void answer_move(struct gomocup *self, point_t point)
{
	struct analysis analysis = { self->request->line.to_play };

	analysis_add(&analysis, &(struct candidate){ point });
	engine_answer(self->engine, &(struct answer){ point, .analysis = &analysis });
}

static void ask_for_move(struct gomocup *self, const struct line *line)
{
	struct board board;

	line_board(line, &board);
	if (must_pass(line, &board)) { /* which the protocol gives a brain no way to say */
		answer_move(self, POINT_PASS);
		return;
	}

	point_t added = find_added_stone(self, line, &board);

	if (!added && !self->fresh) {
		send_line(self, AWAIT_RESTART, "RESTART");
		return;
	}
	self->known = board;
	self->color = EMPTY;
	self->fresh = false;
	send_times(self);
	if (engine_spec(self->engine)->threads)
		send_info(self, "thread_num", engine_spec(self->engine)->threads);
	if (self->request->kind == REQUEST_OPENING)
		send_swap2(self, line);
	else if (added)
		send_line(self, AWAIT_MOVE, "TURN %d,%d", point_x(added), point_y(added));
	else if (board_count(&board, EMPTY) == board.width * board.height)
		send_line(self, AWAIT_MOVE, "BEGIN");
	else
		send_board(self, line);
}

static void send_raw(struct gomocup *self, const char *text)
{
	g_autofree char *line = g_strstrip(text_clean_line(text));

	if (gomocup_after(line, "BOARD") || gomocup_after(line, "SWAP2BOARD") ||
	    gomocup_after(line, "END")) {
		engine_refuse(self->engine,
			      "can be sent only commands of one line that it answers");
	} else if (gomocup_after(line, "INFO")) {
		send_line(self, AWAIT_NOTHING, "%s", line);
		engine_answer(self->engine, &(struct answer){ .text = "" });
	} else {
		self->color = EMPTY;
		self->fresh = false;
		if (gomocup_after(line, "ABOUT"))
			self->probes_open = 0; /* or the reply would be taken for a lost probe's */
		send_line(self, AWAIT_RAW, "%s", line);
	}
}

/*
 * Rapfi prints its move before it stops discarding input, so a prompt line can lose any number of
 * words. ABOUT is one harmless word, which is lost whole: it is repeated until it is answered.
 */
static void probe(struct gomocup *self, double wait)
{
	self->probes_open++;
	self->probe_wait = wait;
	timer_start(self->probe_timer, wait);
	send_line(self, AWAIT_PROBE, "ABOUT");
}

static void serve(void *state, const struct request *request)
{
	struct gomocup *self = state;

	self->request = request;
	if (request->kind == REQUEST_DEAD || request->region)
		engine_refuse(self->engine, "can only choose a move on the whole board");
	else if (request->kind == REQUEST_OPENING && request->opening.rule != OPENING_SWAP2)
		engine_refuse(self->engine, "cannot play %s: Gomocup's protocol has only Swap2",
			      opening_rule_titles[request->opening.rule]);
	else if (!self->started)
		send_start(self);
	else if (self->probe_due && self->about && !self->about_varies)
		probe(self, PROBE_AGAIN_SECONDS);
	else if (request->kind == REQUEST_RAW)
		send_raw(self, request->text);
	else
		ask_for_move(self, &request->line);
}

static void on_ready(struct gomocup *self)
{
	timer_stop(self->probe_timer);
	self->awaited = AWAIT_NOTHING;
	self->probe_due = false;
	engine_end_load(self->engine);
	serve(self, self->request);
}

static void on_probe_unanswered(void *data)
{
	struct gomocup *self = data;

	if (self->about && self->awaited == AWAIT_PROBE) {
		probe(self, 2 * self->probe_wait);
	} else {
		self->about_may_continue = true;
		on_ready(self);
	}
}

static bool is_refusal(const char *line)
{
	return gomocup_after(line, "ERROR") || gomocup_after(line, "UNKNOWN");
}

/* False if the line is no reply to a probe. One may come late, while something else is awaited. */
static bool on_probe_reply(struct gomocup *self, const char *line)
{
	bool describes = strstr(line, "=\"") && !is_refusal(line);
	bool replies =
		self->about ? g_str_equal(line, self->about) : describes || strstr(line, "ABOUT");

	if (self->awaited == AWAIT_REPEAT) {
		self->about_varies |= !replies;
		if (!self->about_varies) { /* else it has until the timer to finish */
			self->probes_open--;
			on_ready(self);
		}
		return true;
	}
	if (self->awaited != AWAIT_PROBE && !(replies && self->probes_open > 0))
		return describes && self->awaited != AWAIT_RAW;
	self->probes_open--;
	if (!self->about) {
		self->about = g_strdup(line);
		if (self->awaited == AWAIT_PROBE) {
			probe(self, FIRST_PROBE_SECONDS);
			self->awaited = AWAIT_REPEAT;
		}
	} else if (self->awaited == AWAIT_PROBE) {
		on_ready(self);
	}
	return true;
}

static void on_ok(struct gomocup *self)
{
	static const int bits[] = { 0, GOMOCUP_EXACTLY_FIVE, GOMOCUP_RENJU };

	send_info(self, "rule", bits[self->rules->five]);
	self->started = self->fresh = true;
	self->color = EMPTY;
	if (self->probe_wait > 0) {
		on_ready(self);
	} else { /* while it counts as loading, so that a brain that never replies loses no time */
		engine_reset_watchdog(self->engine);
		probe(self, FIRST_PROBE_SECONDS);
	}
}

/* RESTART is optional. */
static void launch_again(struct gomocup *self)
{
	g_autoptr(GError) error = NULL;

	engine_quit(self->engine, "END\r");
	self->started = false;
	if (engine_launch(self->engine, &self->request->line, &error))
		send_start(self);
	else
		engine_fail(self->engine, "could not be started again: %s", error->message);
}

static bool read_points(const struct gomocup *self, const char *text, struct swap2_choice *read)
{
	int numbers[2 * SWAP2_OPENING], count = gomocup_numbers(text, numbers, 2 * SWAP2_OPENING);

	for (read->count = 0; 2 * read->count + 1 < count; read->count++) {
		int x = numbers[2 * read->count], y = numbers[2 * read->count + 1];

		if (!board_contains(&self->known, x, y))
			return false;
		read->points[read->count] = point_at(x, y);
	}
	return count > 0 && count % 2 == 0;
}

static void on_move(struct gomocup *self, point_t point)
{
	self->color = self->request->line.to_play;
	board_set(&self->known, point, self->color);
	answer_move(self, point);
}

/* False if it is no answer to what was asked. */
static bool on_answer(struct gomocup *self, enum awaited awaited, const char *line)
{
	const char *suggested = gomocup_after(line, "SUGGEST");
	struct answer answer = { .text = line };
	struct swap2_choice *read = &(struct swap2_choice){ 0 };

	if ((awaited == AWAIT_START || awaited == AWAIT_RESTART) && gomocup_after(line, "OK")) {
		on_ok(self);
	} else if (awaited == AWAIT_MOVE && suggested && read_points(self, suggested, read)) {
		send_line(self, AWAIT_MOVE, "PLAY %d,%d", point_x(*read->points),
			  point_y(*read->points));
	} else if (awaited == AWAIT_MOVE && read_points(self, line, read) && read->count == 1) {
		on_move(self, *read->points);
	} else if (awaited == AWAIT_RAW ||
		   (awaited == AWAIT_SWAP2 &&
		    (gomocup_after(line, "SWAP") || read_points(self, line, read)))) {
		answer.steps = opening_steps_of_swap2(&self->request->opening, read);
		engine_answer(self->engine, &answer);
	} else {
		return false;
	}
	return true;
}

static void skip_description(struct gomocup *self, enum awaited awaited)
{
	self->awaited = awaited;
	self->about_varies = self->about_may_continue = true;
}

static void on_reply(struct gomocup *self, const char *line)
{
	g_autofree char *shown = text_excerpt(line);
	enum awaited awaited = self->awaited;
	bool refused = is_refusal(line), about_may_continue = self->about_may_continue;

	self->about_may_continue = false;
	self->awaited = AWAIT_NOTHING;
	self->probe_due = true;
	self->probes_open = 0; /* replies come in order, so those were lost */
	if (refused && awaited == AWAIT_START)
		engine_end_load(self->engine);
	if (refused && awaited == AWAIT_RESTART)
		launch_again(self);
	else if (refused && awaited != AWAIT_NOTHING)
		engine_refuse(self->engine, "%s: %s",
			      awaited == AWAIT_START ? "cannot play on this board" : "refused",
			      shown);
	else if (on_answer(self, awaited, line))
		return;
	else if (awaited == AWAIT_START) /* a banner is forgiven */
		self->awaited = awaited;
	else if (about_may_continue)
		skip_description(self, awaited);
	else
		engine_fail(self->engine, "said '%s', which is no answer in Gomocup", shown);
}

/* Messages are no sign of life: a brain that talks for ever must still move in time. */
static void on_line(void *data, char *line)
{
	g_strstrip(line);
	if (*line && !gomocup_after(line, "MESSAGE") && !gomocup_after(line, "DEBUG") &&
	    !on_probe_reply(data, line))
		on_reply(data, line);
}

static void *start(struct engine *engine, const struct request *first, GError **error)
{
	struct gomocup *self = g_new(struct gomocup, 1);

	*self = (struct gomocup){ engine, .rules = first->line.rules, .known = first->line.start };
	self->probe_timer = timer_new(on_probe_unanswered, self);
	return self;
}

static void stop(void *state)
{
	struct gomocup *self = state;

	engine_quit(self->engine, "END\r");
	timer_free(self->probe_timer);
	g_free(self->about);
	g_free(self);
}

static bool can_serve(void *state, const struct request *request)
{
	const struct gomocup *self = state;

	return self->rules == request->line.rules &&
	       self->known.width == request->line.start.width &&
	       self->known.height == request->line.start.height;
}

static bool abandon(void *state)
{
	return ((struct gomocup *)state)->awaited == AWAIT_NOTHING;
}

const struct driver gomocup_driver = {
	start, stop, serve, abandon, on_line, .cr_ends = true, .can_serve = can_serve
};
