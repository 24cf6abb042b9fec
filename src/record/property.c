#include "record/property.h"

#define LONG_VALUE_BYTES 4096

static const char *find(const char *property, const char *name)
{
	for (; *property; property = property_next(property))
		if (*property == *name && g_str_equal(property, name))
			return property_value(property);
	return NULL;
}

const char *node_get(const struct node *node, const char *name)
{
	return find(node->properties, name);
}

const char *property_find_next(const char *value, const char *name)
{
	return find(value + strlen(value) + 1, name);
}

char *node_get_text(const struct node *node, const char *name)
{
	GString *text = NULL;

	node_foreach_value(node, name, value) {
		g_autofree char *part = sgf_unescape(value);

		text = g_string_append(text ? g_string_append(text, "\n\n") : g_string_new(NULL),
				       part);
	}
	return text ? g_string_free(text, FALSE) : NULL;
}

char *node_get_line(const struct node *node, const char *name)
{
	const char *value = node_get(node, name);
	g_autofree char *line = sgf_unescape(value ? value : "");

	return *g_strstrip(g_strdelimit(line, "\n\t", ' ')) ? g_steal_pointer(&line) : NULL;
}

void properties_add(GString *packed, const char *name, const char *value, size_t length)
{
	g_string_append_len(packed, name, (gssize)strlen(name) + 1);
	if (length >= LONG_VALUE_BYTES || (length && *value == LONG_VALUE))
		g_string_append_len(g_string_append_c(packed, LONG_VALUE), (const char *)&length,
				    sizeof length);
	g_string_append_len(packed, value, (gssize)length);
	g_string_append_c(packed, '\0');
}

void node_set_properties(struct record *record, struct node *node, const GString *packed)
{
	size_t size = packed->len + 1;

	node_touch(record, node)->properties =
		packed->len ? memcpy(record_allocate(record, size), packed->str, size) : "";
}

static size_t packed_size(const struct node *node)
{
	const char *end = node->properties;

	while (*end)
		end = property_next(end);
	return (size_t)(end + 1 - node->properties);
}

void node_copy_properties(struct record *record, struct node *node, const struct node *from)
{
	size_t size = packed_size(from);

	if (size != packed_size(node) || memcmp(node->properties, from->properties, size) != 0)
		node_touch(record, node)->properties =
			memcpy(record_allocate(record, size), from->properties, size);
}

static void add_values(GString *packed, const char *name, const char *const *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		properties_add(packed, name, values[i], strlen(values[i]));
}

void node_set_values(struct record *record, struct node *node, const char *name,
		     const char *const *values, size_t count)
{
	if (count == 0 && !node_get(node, name))
		return;

	g_autoptr(GString) packed = g_string_new(NULL);

	node_foreach_property(node, property) {
		const char *value = property_value(property);

		if (g_str_equal(property, name)) {
			add_values(packed, name, values, count);
			count = 0;
		} else {
			add_values(packed, property, &value, 1);
		}
	}
	add_values(packed, name, values, count);
	node_set_properties(record, node, packed);
}

void node_set_text(struct record *record, struct node *node, const char *name, const char *text)
{
	g_autofree char *escaped = text ? sgf_escape(text) : NULL;
	const char *value = escaped;

	node_set_values(record, node, name, &value, text != NULL);
}

void node_set_number(struct record *record, struct node *node, const char *name, double number)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	node_set_text(record, node, name, g_ascii_formatd(text, sizeof text, "%.10g", number));
}

void node_set_points(struct record *record, struct node *node, const char *name,
		     const struct board *board, const uint8_t chosen[BOARD_CELLS], int wanted)
{
	struct sgf_point names[BOARD_CELLS];
	const char *values[BOARD_CELLS];
	size_t count = 0;

	board_foreach(board, point) {
		if (chosen[point] == wanted) {
			names[point] = sgf_point_name(point);
			values[count++] = names[point].text;
		}
	}
	node_set_values(record, node, name, values, count);
}

void node_set_territory(struct record *record, struct node *node, const struct board *board,
			const uint8_t owner[BOARD_CELLS])
{
	node_set_points(record, node, "TB", board, owner, BLACK);
	node_set_points(record, node, "TW", board, owner, WHITE);
}

char *sgf_escape(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *value = g_string_new(NULL);

	for (const char *p = valid; *p; p++) {
		if (*p == ']' || *p == '\\')
			g_string_append_c(value, '\\');
		g_string_append_c(value, *p);
	}
	return g_string_free(value, FALSE);
}

/* SGF allows LF, CR, CRLF and LFCR. */
static size_t line_break_length(const char *p)
{
	if (*p != '\n' && *p != '\r')
		return 0;
	return (p[1] == '\n' || p[1] == '\r') && p[1] != *p ? 2 : 1;
}

char *sgf_unescape(const char *value)
{
	char *text = g_malloc(strlen(value) + 1), *end = text;

	while (*value) {
		bool escaped = value[0] == '\\' && value[1];
		size_t line_break = line_break_length(value += escaped);

		if (!line_break)
			*end++ = *value++;
		else if (!escaped)
			*end++ = '\n';
		value += line_break;
	}
	*end = '\0';
	return text;
}

struct sgf_point sgf_point_name(point_t point)
{
	if (!point_is_place(point))
		return (struct sgf_point){ "" };
	return (struct sgf_point){ { (char)('a' + point_x(point)), (char)('a' + point_y(point)) } };
}

point_t sgf_point_parse(const char *value, int width, int height)
{
	/* Capitals would be lines 27 to 52, which no board here has, so they are only shouting. */
	int x = g_ascii_tolower(value[0]) - 'a',
	    y = value[0] ? g_ascii_tolower(value[1]) - 'a' : -1;

	return x >= 0 && y >= 0 && x < width && y < height ? point_at(x, y) : (point_t)POINT_NONE;
}

int sgf_points_parse(const char *value, const struct board *board, point_t points[BOARD_CELLS])
{
	point_t from = sgf_point_parse(value, board->width, board->height), to = from;
	int count = 0;

	if (from && value[2] == ':')
		to = sgf_point_parse(value + 3, board->width, board->height);
	if (!from || !to)
		return 0;
	for (int y = MIN(point_y(from), point_y(to)); y <= MAX(point_y(from), point_y(to)); y++)
		for (int x = MIN(point_x(from), point_x(to)); x <= MAX(point_x(from), point_x(to));
		     x++)
			points[count++] = point_at(x, y);
	return count;
}
