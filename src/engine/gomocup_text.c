#include "engine/gomocup_text.h"

#include <string.h>

#include "base/text.h"

const char *gomocup_after(const char *line, const char *word)
{
	size_t length = strlen(word);

	if (!text_begins(line, word) || (line[length] && !g_ascii_isspace(line[length])))
		return NULL;
	return line + length + strspn(line + length, " \t");
}

int gomocup_numbers(const char *text, int *numbers, int most)
{
	g_autofree char *spaced = g_strdelimit(g_strdup(text), ",", ' ');
	g_auto(GStrv) words = text_words(spaced);
	int count = 0;

	for (; words[count]; count++)
		if (count == most ||
		    !text_to_int(words[count], G_MININT, G_MAXINT, &numbers[count]))
			return -1;
	return count;
}

void gomocup_append_point(GString *text, point_t point)
{
	g_string_append_printf(text, "%s%d,%d", text->len ? " " : "", point_x(point),
			       point_y(point));
}
