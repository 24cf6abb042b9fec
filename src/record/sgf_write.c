#include "record/property.h"
#include "record/sgf.h"

#define LINE_WIDTH 72

static void write_value(GString *out, const char *value)
{
	g_string_append_c(out, '[');
	g_string_append(out, value);
	g_string_append_c(out, ']');
}

void sgf_write_node(GString *out, const struct node *node, sgf_filter *wanted, const void *data)
{
	const char *previous = "";

	g_string_append(out, node->parent ? ";" : ";FF[4]CA[UTF-8]");
	if (node->move.color) {
		g_string_append(out, color_letter(node->move.color));
		write_value(out, sgf_point_name(node->move.point).text);
	}
	node_foreach_property(node, name) {
		if ((!node->parent && (g_str_equal(name, "FF") || g_str_equal(name, "CA"))) ||
		    (wanted && !wanted(name, data)))
			continue;
		if (!g_str_equal(name, previous))
			g_string_append(out, name);
		write_value(out, property_value(name));
		previous = name;
	}
}

static bool is_variation(const struct node *node)
{
	return !node->parent || node->parent->child->sibling;
}

void sgf_write_game(GString *out, const struct node *root)
{
	size_t line_start = out->len;

	for (const struct node *node = root, *next; node; node = next) {
		if (node != root && (is_variation(node) || out->len - line_start > LINE_WIDTH))
			line_start = g_string_append_c(out, '\n')->len;
		if (is_variation(node))
			g_string_append_c(out, '(');
		sgf_write_node(out, node, NULL, NULL);
		next = node_next_below(root, node);
		for (; node != (next ? next->parent : root->parent); node = node->parent)
			if (is_variation(node))
				g_string_append_c(out, ')');
	}
	g_string_append_c(out, '\n');
}

GString *sgf_write(const struct record *record)
{
	GString *out = g_string_new(NULL);

	for (guint i = 0; i < record->games->len; i++)
		sgf_write_game(out, record->games->pdata[i]);
	for (guint i = 0; i < record->unplayable->len; i++)
		sgf_write_game(out, record->unplayable->pdata[i]);
	return out;
}
