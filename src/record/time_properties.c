#include "record/time_properties.h"

#include <math.h>

#include "base/text.h"
#include "record/property.h"

/* Servers write the time with every move, so an older figure would be stale anyway. */
#define NODES_SEARCHED 64

/* OT is free text. These are the forms of KGS and OGS: "5x30 byo-yomi", "25/300 Canadian"... */
static void read_overtime(const char *text, struct time_control *control)
{
	g_autofree char *lower = g_ascii_strdown(text, -1);
	char *end;
	double first = g_ascii_strtod(lower + strcspn(lower, G_CSET_DIGITS), &end);

	end += strspn(end, " ");
	if (!(first > 0 && first <= CLOCK_MOST_SECONDS))
		return;
	if (strstr(lower, "fischer")) {
		*control = (struct time_control){ TIME_FISCHER, control->main, first };
	} else if ((*end == 'x' || *end == '/') && first >= 1 && first <= CLOCK_MOST_COUNTED) {
		double period = g_ascii_strtod(end + 1, NULL);

		if (period > 0 && period <= CLOCK_MOST_SECONDS)
			*control =
				(struct time_control){ *end == 'x' ? TIME_BYOYOMI : TIME_CANADIAN,
						       control->main, period, (int)first };
	}
}

struct time_control time_control_read(const struct node *root)
{
	g_autofree char *main = node_get_line(root, "TM");
	g_autofree char *overtime = node_get_line(root, "OT");
	struct time_control control = { TIME_NONE };

	if (text_to_double(main, 0, CLOCK_MOST_SECONDS, &control.main) && control.main > 0)
		control.system = TIME_ABSOLUTE;
	if (overtime)
		read_overtime(overtime, &control);
	return control;
}

void time_control_write(struct record *record, struct node *root,
			const struct time_control *control)
{
	g_autofree char *overtime = NULL;

	if (control->system == TIME_BYOYOMI)
		overtime = g_strdup_printf("%dx%g byo-yomi", control->count, control->period);
	else if (control->system == TIME_CANADIAN)
		overtime = g_strdup_printf("%d/%g Canadian", control->count, control->period);
	else if (control->system == TIME_FISCHER)
		overtime = g_strdup_printf("%g fischer", control->period);
	node_set_number(record, root, "TM", control->main);
	node_set_text(record, root, "OT", overtime);
}

static const char *left_property(enum color color)
{
	return color == BLACK ? "BL" : "WL";
}

static const char *count_property(enum color color)
{
	return color == BLACK ? "OB" : "OW";
}

bool clock_read(struct clock *clock, const struct time_control *control, const struct node *node,
		enum color color)
{
	clock_start(clock, control);
	for (int i = 0; node && i < NODES_SEARCHED; node = node->parent, i++) {
		if (text_to_double(node_get(node, left_property(color)), 0, CLOCK_MOST_SECONDS,
				   &clock->left)) {
			if (!text_to_int(node_get(node, count_property(color)), 0,
					 CLOCK_MOST_COUNTED, &clock->count))
				clock->count = 0;
			return true;
		}
	}
	return false;
}

void clock_write(struct record *record, struct node *node, const struct clock *clock,
		 enum color color)
{
	node_set_number(record, node, left_property(color), ceil(clock->left * 1000 - 1e-6) / 1000);
	if (clock->count > 0)
		node_set_number(record, node, count_property(color), clock->count);
}
