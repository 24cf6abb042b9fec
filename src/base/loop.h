/* libuv handles that can be freed at any time. Hoshi runs on uv_default_loop(). */
#pragma once

#include <uv.h>

struct timer;

struct timer *timer_new(void (*fire)(void *data), void *data);
void timer_free(struct timer *timer);
/* Fires once. Starting a running timer moves its deadline. */
void timer_start(struct timer *timer, double seconds);
void timer_stop(struct timer *timer);
int timer_is_running(const struct timer *timer);

/* End it with loop_close(). */
uv_signal_t *loop_catch_signal(int number, uv_signal_cb caught, void *data);
/* Closes a handle that came from g_new(), and frees it when libuv has let go. NULL is ignored. */
void loop_close(void *handle);
/* A uv_alloc_cb that lends one buffer, valid until the read callback returns. */
void loop_lend_buffer(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer);
/* Queues a copy of the bytes. A failure shows at the reading end, so none is reported. */
void loop_write(uv_stream_t *stream, const char *bytes, size_t length);
/* Lets closing handles and pending saves finish. */
void loop_finish(void);

double loop_seconds(void); /* on a monotonic clock */
