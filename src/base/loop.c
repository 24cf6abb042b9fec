#include "base/loop.h"

#include <glib.h>
#include <math.h>
#include <string.h>

struct timer {
	uv_timer_t handle;
	void (*fire)(void *data);
};

struct timer *timer_new(void (*fire)(void *data), void *data)
{
	struct timer *timer = g_new0(struct timer, 1);

	uv_timer_init(uv_default_loop(), &timer->handle);
	timer->handle.data = data;
	timer->fire = fire;
	return timer;
}

void timer_free(struct timer *timer)
{
	loop_close(timer);
}

static void on_timer(uv_timer_t *handle)
{
	((struct timer *)handle)->fire(handle->data);
}

void timer_start(struct timer *timer, double seconds)
{
	uv_update_time(uv_default_loop());
	uv_timer_start(&timer->handle, on_timer, (uint64_t)ceil(MAX(seconds, 0) * 1000), 0);
}

void timer_stop(struct timer *timer)
{
	uv_timer_stop(&timer->handle);
}

int timer_is_running(const struct timer *timer)
{
	return uv_is_active((const uv_handle_t *)&timer->handle);
}

uv_signal_t *loop_catch_signal(int number, uv_signal_cb caught, void *data)
{
	uv_signal_t *handle = g_new(uv_signal_t, 1);

	uv_signal_init(uv_default_loop(), handle);
	handle->data = data;
	uv_signal_start(handle, caught, number);
	return handle;
}

static void free_handle(uv_handle_t *handle)
{
	g_free(handle);
}

void loop_close(void *handle)
{
	if (handle)
		uv_close(handle, free_handle);
}

void loop_lend_buffer(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer)
{
	static char bytes[65536];

	*buffer = uv_buf_init(bytes, sizeof bytes);
}

static void on_written(uv_write_t *request, int status)
{
	g_free(request);
}

void loop_write(uv_stream_t *stream, const char *bytes, size_t length)
{
	uv_write_t *request = g_malloc(sizeof *request + length);
	uv_buf_t buffer = uv_buf_init(memcpy(request + 1, bytes, length), (unsigned)length);

	if (uv_write(request, stream, &buffer, 1, on_written) != 0)
		g_free(request);
}

void loop_finish(void)
{
	uv_run(uv_default_loop(), UV_RUN_DEFAULT);
	uv_loop_close(uv_default_loop());
}

double loop_seconds(void)
{
	return (double)uv_hrtime() / 1e9;
}
