/*
 * Time stands still while Hoshi has work, and then jumps to the next timer. So an input may ask for
 * a day's wait, and does the same on a busy machine as on an idle one.
 */
#include <math.h>

#include "base/loop.h"
#include "fuzz.h"

#define BEGINNING 1000
#define LATENESS 0.01 /* of the time so far, so that a clock's ticks grow ever fewer */

struct timer {
	uv_idle_t handle;
	void (*fire)(void *data);
	double due;
};

static GQueue running; /* the earliest first */
static double elapsed;

void time_begin(void)
{
	elapsed = 0;
}

double __wrap_loop_seconds(void)
{
	return BEGINNING + elapsed;
}

struct timer *__wrap_timer_new(void (*fire)(void *data), void *data)
{
	struct timer *timer = g_new(struct timer, 1);

	*timer = (struct timer){ .handle.data = data, .fire = fire };
	uv_idle_init(uv_default_loop(), &timer->handle);
	return timer;
}

void __wrap_timer_stop(struct timer *timer)
{
	g_queue_remove(&running, timer);
	uv_idle_stop(&timer->handle);
}

void __wrap_timer_free(struct timer *timer)
{
	g_queue_remove(&running, timer);
	loop_close(timer);
}

static void on_turn(uv_idle_t *handle)
{
	struct timer *timer = (struct timer *)handle;
	bool writing = handle->loop->active_reqs.count > 0;

	if (timer != g_queue_peek_head(&running) || (timer->due > elapsed && writing))
		return;
	if (timer->due > elapsed)
		elapsed = timer->due + LATENESS * elapsed;
	__wrap_timer_stop(timer);
	timer->fire(handle->data);
}

static int by_due(const void *queued, const void *added, void *data)
{
	return ((const struct timer *)queued)->due <= ((const struct timer *)added)->due ? -1 : 1;
}

/* In whole milliseconds, like the real one: a far shorter wait would never move the time. */
void __wrap_timer_start(struct timer *timer, double seconds)
{
	g_queue_remove(&running, timer);
	timer->due = elapsed + ceil(MAX(seconds, 0) * 1000) / 1000;
	g_queue_insert_sorted(&running, timer, by_due, NULL);
	uv_idle_start(&timer->handle, on_turn);
}
