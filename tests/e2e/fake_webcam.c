/*
 * A USB webcam for the real ffmpeg, through LD_PRELOAD: any /dev/v4l/... or link called webcam.
 * It answers as Linux's uvcvideo does, from the folder uvc/. There, MJPG and YUYV each hold a frame
 * and so offer that format, `fault` names a call and its errno, and `log` gets what is asked for.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SIDE 400
#define BUFFERS 32
#define BUFFER_SIZE (1 << 19)

static int device = -1;
static unsigned format, rate = 30, frames;

static bool fails(const char *call)
{
	FILE *file = fopen("uvc/fault", "r");
	char name[16];
	int number = 0;

	if (!file)
		return false;

	/* NOLINTNEXTLINE(cert-err34-c) */
	bool named = fscanf(file, "%15s %d", name, &number) == 2 && strcmp(name, call) == 0;

	fclose(file);
	errno = number;
	return named;
}

static const char *frame_file(unsigned of_format)
{
	return of_format == V4L2_PIX_FMT_MJPEG  ? "uvc/MJPG"
	       : of_format == V4L2_PIX_FMT_YUYV ? "uvc/YUYV"
						: "";
}

/* What it lacks is no error: it answers with what it has. */
static void set_format(struct v4l2_pix_format *wanted)
{
	if (access(frame_file(wanted->pixelformat), F_OK) != 0)
		wanted->pixelformat =
			access("uvc/YUYV", F_OK) == 0 ? V4L2_PIX_FMT_YUYV : V4L2_PIX_FMT_MJPEG;
	format = wanted->pixelformat;
	wanted->width = wanted->height = SIDE;
	wanted->field = V4L2_FIELD_NONE;
}

static void start_stream(void)
{
	FILE *log = fopen("uvc/log", "a");

	fprintf(log, "%.4s at %u\n", (const char *)&format, rate);
	fclose(log);
}

/* The first frame, and every seventh, is lost on the wire. */
static void deliver(struct v4l2_buffer *buffer)
{
	static char bytes[BUFFER_SIZE];
	FILE *file = fopen(frame_file(format), "r");

	usleep(1000000 / rate);
	buffer->index = frames % BUFFERS;
	buffer->flags = frames % 7 == 0 ? V4L2_BUF_FLAG_ERROR : 0;
	buffer->timestamp = (struct timeval){ 100 + frames / rate, frames % rate * 1000000 / rate };
	buffer->bytesused = fread(bytes, 1, sizeof bytes, file);
	fclose(file);
	frames++;
	if (pwrite(device, bytes, buffer->bytesused, (off_t)buffer->index * BUFFER_SIZE) < 0)
		buffer->flags = V4L2_BUF_FLAG_ERROR;
}

static bool answer(unsigned request, void *data)
{
	struct v4l2_buffer *buffer = data;
	struct v4l2_captureparm *timing = &((struct v4l2_streamparm *)data)->parm.capture;

	switch (request) {
	case VIDIOC_QUERYCAP: /* of the whole camera, on its metadata node too */
		((struct v4l2_capability *)data)->capabilities =
			V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_META_CAPTURE | V4L2_CAP_STREAMING;
		return true;
	case VIDIOC_G_INPUT:
		*(int *)data = 0;
		return !fails("G_INPUT");
	case VIDIOC_S_FMT:
		set_format(&((struct v4l2_format *)data)->fmt.pix);
		return !fails("S_FMT");
	case VIDIOC_G_PARM:
		timing->capability = V4L2_CAP_TIMEPERFRAME;
		timing->timeperframe = (struct v4l2_fract){ 1, rate };
		return true;
	case VIDIOC_S_PARM:
		rate = timing->timeperframe.denominator / timing->timeperframe.numerator;
		return true;
	case VIDIOC_REQBUFS:
		((struct v4l2_requestbuffers *)data)->count = BUFFERS;
		return ftruncate(device, (off_t)BUFFERS * BUFFER_SIZE) == 0;
	case VIDIOC_QUERYBUF:
		buffer->length = BUFFER_SIZE;
		buffer->m.offset = buffer->index * BUFFER_SIZE;
		return true;
	case VIDIOC_STREAMON:
		start_stream();
		return true;
	case VIDIOC_DQBUF:
		deliver(buffer);
		return !fails("DQBUF");
	default:
		errno = ENOTTY;
		return request == VIDIOC_ENUMINPUT || request == VIDIOC_QBUF ||
		       request == VIDIOC_STREAMOFF;
	}
}

int ioctl(int file, unsigned long request, void *data)
{
	if (file != device)
		return (int)syscall(SYS_ioctl, file, request, data);
	return answer((unsigned)request, data) ? 0 : -1;
}

int open64(const char *path, int flags, ...)
{
	va_list arguments;

	va_start(arguments, flags);
	int mode = flags & O_CREAT ? va_arg(arguments, int) : 0;
	va_end(arguments);

	if (strstr(path, "/dev/v4l/") != path && strcmp(path, "webcam") != 0)
		return openat(AT_FDCWD, path, flags, mode);
	return device = fails("open") ? -1 : memfd_create("webcam", 0);
}
