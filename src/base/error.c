#include "base/error.h"

#include <stdio.h>

#include "base/text.h"

bool fail(GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error, g_error_new_valist(HOSHI_ERROR, ERROR_FAILED, format, arguments));
	va_end(arguments);
	return false;
}

bool fail_as(GError **error, enum error_code code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error, g_error_new_valist(HOSHI_ERROR, (int)code, format, arguments));
	va_end(arguments);
	return false;
}

int error_exit_status(const GError *error)
{
	return g_error_matches(error, HOSHI_ERROR, ERROR_USAGE) ? EXIT_USAGE : EXIT_FAILURE;
}

void complain(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_autofree char *line = text_clean_line(message);

	fflush(stdout);
	fprintf(stderr, "hoshi: %s\n", line);
}
