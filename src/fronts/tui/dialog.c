/* The new-game dialog. It draws view/game_form beside a preview of the board. */
#include "base/text.h"
#include "fronts/tui/parts.h"
#include "rules/handicap.h"
#include "session/autosave.h"
#include "session/setup.h"
#include "view/game_form.h"

#define FORM_WIDTH 34
#define LABEL_WIDTH 10

struct dialog {
	struct game_form form;
	int current;
	char *resumable; /* a description of the autosave on offer, or NULL */
	struct rect rows[FORM_FIELDS], start_row, resume_row;
};

/* From a level that is not on offer, such as another engine's, the way is to the next that is. */
static guint next_level(const GPtrArray *choices, const char *value, int step)
{
	int level = level_nearest(value);
	guint index = step > 0 ? 0 : choices->len - 1, end = choices->len - 1 - index;

	while (index != end && (level_nearest(choices->pdata[index]) - level) * step <= 0)
		index += (guint)step;
	return index;
}

static void change(struct dialog *dialog, int step, const struct settings *settings)
{
	g_autoptr(GPtrArray) choices = form_choices(&dialog->form, dialog->current, settings);
	guint index = 0;

	if (g_ptr_array_find_with_equal_func(choices, dialog->form.values[dialog->current],
					     g_str_equal, &index))
		index = (index + choices->len + (guint)step) % choices->len;
	else if (dialog->current == FORM_LEVEL)
		index = next_level(choices, dialog->form.values[FORM_LEVEL], step);
	dialog->form.values[dialog->current] = g_intern_string(choices->pdata[index]);
	for (int field = FORM_GAME + 1; dialog->current == FORM_GAME && field < FORM_FIELDS;
	     field++) {
		g_autoptr(GPtrArray) fresh = form_choices(&dialog->form, field, settings);

		dialog->form.values[field] = g_intern_string(fresh->len ? fresh->pdata[0] : NULL);
	}
}

/* The level goes to the players alone: hints and analysis stay at full strength. */
static void apply(const struct dialog *dialog, struct settings *settings)
{
	for (int field = 0; field < FORM_FIELDS; field++) {
		const char *value = dialog->form.values[field];
		g_autofree char *levelled =
			form_is_player(field) && form_takes_level(value)
				? g_strdup_printf("%s,level=%s", value,
						  dialog->form.values[FORM_LEVEL])
				: NULL;

		if (field != FORM_LEVEL)
			settings_set(settings, form_fields[field].option,
				     levelled                              ? levelled
				     : text_same(value, SETTING_AUTOMATIC) ? NULL
									   : value);
	}
}

static bool describe_game(const struct dialog *dialog, const struct screen *screen,
			  struct game_info *info, GError **error)
{
	struct settings *trial = settings_copy(screen->session->settings);

	apply(dialog, trial);

	bool valid = terms_game_info(trial, info, error);

	settings_free(trial);
	return valid;
}

static bool check_rank(const struct dialog *dialog, const struct settings *settings, GError **error)
{
	if (!form_has_player(&dialog->form, "katago"))
		return true;

	g_autofree char *who = g_strconcat("katago,level=", dialog->form.values[FORM_LEVEL], NULL);
	struct engine_spec *spec = engine_spec_parse_advisor(who, settings, NULL);
	bool playable = !spec || engine_spec_check_rank(spec, error);

	engine_spec_free(spec);
	return playable;
}

static void start(struct screen *screen, const struct dialog *dialog)
{
	g_autoptr(GError) error = NULL;
	struct game_info info;

	if (!describe_game(dialog, screen, &info, &error) ||
	    !check_rank(dialog, screen->session->settings, &error)) {
		screen_tell(screen, error->message, true);
		return;
	}
	apply(dialog, session_choices(screen->session));
	form_remember(&dialog->form, &error);
	screen->viewer->cursor = POINT_NONE;
	screen_leave_overlay(screen, "new");
	if (error)
		screen_tell(screen, error->message, true);
}

static void draw_form(struct screen *screen, struct rect area, const struct game_info *info)
{
	struct dialog *dialog = screen->overlay_state;
	const struct theme *theme = &screen->theme;
	int gap = area.height > FORM_FIELDS + 8;

	draw_paragraph(&area, (struct pen){ A_BOLD }, "New game");
	rect_take_top(&area, gap);
	for (int field = 0; field < FORM_FIELDS; field++) {
		struct rect line = dialog->rows[field] =
			rect_take_top(&area, dialog->form.values[field] != NULL);
		bool current = field == dialog->current;
		g_autofree char *title =
			line.height ? form_value_title(&dialog->form, field, info) : g_strdup("");

		draw_format(&line, theme_ink(theme, HUE_FAINT), "%-*s", LABEL_WIDTH,
			    form_fields[field].label);
		draw_format(&line, (struct pen){ current ? A_REVERSE : A_NORMAL },
			    current ? "< %s >" : "  %s", title);
	}
	rect_take_top(&area, gap);
	dialog->start_row = (struct rect){ area.y, area.x, 1, area.width };
	draw_paragraph(&area, theme_pen(theme, HUE_ACCENT, HUE_PLAIN, A_BOLD),
		       "Enter starts the game");
	rect_take_top(&area, gap);
	if (dialog->resumable) {
		g_autofree char *offer = g_strconcat("r resumes ", dialog->resumable, NULL);

		dialog->resume_row = (struct rect){ area.y, area.x, 1, area.width };
		draw_paragraph(&area, theme_ink(theme, HUE_ACCENT), offer);
	}
	if (dialog->form.lacks_katago && text_same(dialog->form.values[FORM_GAME], "go"))
		draw_paragraph(&area, theme_ink(theme, HUE_FAINT),
			       "KataGo has gentler levels: run 'hoshi install katago', or see "
			       "'hoshi doctor'");
}

static void draw_preview(const struct screen *screen, const struct game_info *info,
			 struct rect *area)
{
	point_t stones[HANDICAP_FIXED_MAX];
	struct board_view view;
	struct board board;

	board_init(&board, info->width, info->height);
	if (goban_usual_width(&board) + FORM_WIDTH > area->width)
		return;
	for (int i = 0; handicap_fixed(info->width, info->height, info->handicap, stones) &&
			i < info->handicap;
	     i++)
		board_set(&board, stones[i], BLACK);
	board_view_init(&view, info->rules->game, &board);

	bool small = settings_flag(screen->session->settings, "small");
	struct rect outer =
		graphics_draw_preview(screen, &view, *area, small ? 0 : area->width - FORM_WIDTH);

	area->x += outer.width + 3;
	area->width -= outer.width + 3;
}

static void draw(struct screen *screen, struct rect area)
{
	struct rect footer = rect_take_bottom(&area, 1);
	struct game_info info;

	describe_game(screen->overlay_state, screen, &info, NULL);
	if (info.width > 0)
		draw_preview(screen, &info, &area);
	draw_form(screen, area, &info);
	draw_text(&footer, theme_ink(&screen->theme, HUE_FAINT),
		  "Arrows choose   ? the rules of Go   Esc the board   q quit");
}

static void move_field(struct dialog *dialog, int step)
{
	do
		dialog->current = (dialog->current + FORM_FIELDS + step) % FORM_FIELDS;
	while (!dialog->form.values[dialog->current]);
}

static void key(struct screen *screen, int key)
{
	struct dialog *dialog = screen->overlay_state;
	struct key_way way = key_way(key);

	screen->prompt_left_dialog = key == ':';
	if (key == KEY_RETURN)
		start(screen, dialog);
	else if (way.down || key == '\t' || key == KEY_BTAB)
		move_field(dialog, way.down < 0 || key == KEY_BTAB ? -1 : 1);
	else if (way.right || key == ' ')
		change(dialog, way.right < 0 ? -1 : 1, screen->session->settings);
	else if (key == 'r' && dialog->resumable)
		screen_leave_overlay(screen, "recover");
	else if (key == '?')
		pager_show(screen, rules_of_go, screen_show_dialog);
	else
		screen_take_leaving_key(screen, key);
}

static void click(struct screen *screen, int y, int x)
{
	struct dialog *dialog = screen->overlay_state;

	for (int field = 0; field < FORM_FIELDS; field++) {
		if (rect_contains(dialog->rows[field], y, x)) {
			dialog->current = field;
			key(screen,
			    x <= dialog->rows[field].x + LABEL_WIDTH ? KEY_LEFT : KEY_RIGHT);
		}
	}
	if (rect_contains(dialog->start_row, y, x))
		key(screen, KEY_RETURN);
	else if (rect_contains(dialog->resume_row, y, x))
		key(screen, 'r');
}

static void dialog_free(void *state)
{
	struct dialog *dialog = state;

	g_free(dialog->resumable);
	g_free(dialog);
}

void screen_show_dialog(struct screen *screen)
{
	static const struct overlay overlay = { draw, key, click, dialog_free };
	struct dialog *dialog = g_new0(struct dialog, 1);

	form_fill(&dialog->form, screen->session->settings);
	dialog->resumable = autosave_describe_newest();
	screen_set_overlay(screen, &overlay, dialog);
}
