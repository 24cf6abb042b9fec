#include "cursor/lamp.h"

#include "base/error.h"
#include "base/loop.h"

#define PULSE_SECONDS 0.03 /* SDL has no descriptor to wait on */
#define BLIND_SECONDS 1.0
#define MOST_RETRIES 2 /* a hand may have been in the way */
#define NO_CALIBRATION "the markers gave no calibration: %s; "

static void show(void *data, const struct calibration *calibration, const struct scene *scene)
{
	struct lamp *lamp = data;

	lamp->shown_by = *calibration;
	lamp->shown = *scene;
	display_show(lamp->window, calibration, scene);
}

static bool is_shown(const struct lamp *lamp, const struct calibration *calibration,
		     const struct scene *scene)
{
	for (int i = 0; i < CORNERS; i++)
		if (place_distance(calibration->corners[i], lamp->shown_by.corners[i]) > 0)
			return false;
	return scene->width == lamp->shown.width && scene->height == lamp->shown.height &&
	       memcmp(scene->at, lamp->shown.at, sizeof scene->at) == 0;
}

static void mark_grid(const struct lamp *lamp, struct scene *scene)
{
	int right = scene->width - 1, bottom = scene->height - 1;
	point_t corners[CORNERS] = { point_at(0, 0), point_at(right, 0), point_at(right, bottom),
				     point_at(0, bottom) };

	board_foreach(host_board(lamp->host), point)
		scene->at[point] = SHAPE_DOT;
	for (int i = 0; i < CORNERS; i++)
		if (lamp->corner == i || lamp->corner == ALL_CORNERS)
			scene->at[corners[i]] = SHAPE_REMOVE;
	/* A1 and B1 tell which way round the grid is. */
	if (scene->at[corners[BOTTOM_LEFT]] == SHAPE_DOT)
		scene->at[corners[BOTTOM_LEFT]] = SHAPE_DISC;
	if (right > 1)
		scene->at[point_at(1, bottom)] = SHAPE_DISC;
}

/* Shows whatever is due, if that is not on the screen already. */
static void refresh(struct lamp *lamp)
{
	const struct board *board = host_board(lamp->host);
	const struct calibration *calibration = lamp->adjusting ? &lamp->draft : &lamp->calibration;
	struct scene scene = { board->width, board->height };

	if (lamp->adjusting)
		mark_grid(lamp, &scene);
	else if (lamp->calibrated)
		host_scene(lamp->host, &scene);
	if (!lamp->survey && !is_shown(lamp, calibration, &scene))
		show(lamp, calibration, &scene);
}

void lamp_keep(struct lamp *lamp, const struct calibration *calibration)
{
	g_autoptr(GError) error = NULL;

	lamp->calibration = *calibration;
	lamp->calibrated = true;
	timer_stop(lamp->retry);
	if (!calibration_save(calibration, lamp->options->path, &error))
		complain("the calibration is not saved: %s", error->message);
}

static void on_surveyed(void *data, const struct calibration *found, const GError *error)
{
	struct lamp *lamp = data;

	if (found)
		lamp_keep(lamp, found);
	g_clear_pointer(&lamp->survey, survey_free);
	refresh(lamp);
	if (!error) {
		puts(found ? "Calibrated by markers" : "The calibration holds");
	} else if (!lamp->options->no_markers && lamp->retries++ < MOST_RETRIES) {
		complain(NO_CALIBRATION "trying again in %g s", error->message,
			 lamp->options->retry);
		timer_start(lamp->retry, lamp->options->retry);
	} else {
		complain(NO_CALIBRATION "press m to try again", error->message);
	}
}

void lamp_survey(struct lamp *lamp, bool trusting)
{
	static const struct survey_events events = { show, on_surveyed };

	g_clear_pointer(&lamp->survey, survey_free);
	timer_stop(lamp->retry);
	lamp->surveyed = host_outlook(lamp->host);
	if (!lamp->surveyed.size) {
		complain("markers need a camera that sees the board");
		return;
	}

	/* After a failure, the board may be nowhere near where it was. */
	struct calibration start = lamp->retries == 1 ? calibration_guess(lamp->calibration.screen)
						      : lamp->calibration;

	start.quarters = lamp->calibration.quarters;
	lamp->survey =
		survey_new(lamp->host, &start, trusting && lamp->calibrated && lamp->retries != 1,
			   &events, lamp);
}

static void on_retry(void *lamp)
{
	lamp_survey(lamp, true);
	refresh(lamp);
}

/* The game has been turned to another player's side, and the real board has not moved. */
static void turn(struct lamp *lamp, int quarters)
{
	calibration_turn(&lamp->calibration, quarters);
	calibration_turn(&lamp->draft, quarters);
	if (lamp->calibrated)
		lamp_keep(lamp, &lamp->calibration);
	if (lamp->survey)
		lamp_survey(lamp, true);
}

static void on_news(void *data)
{
	struct lamp *lamp = data;
	struct outlook outlook = host_outlook(lamp->host);

	if (outlook.size && outlook.quarters != lamp->calibration.quarters)
		turn(lamp, outlook.quarters);
	if (outlook.size && !lamp->adjusting && !lamp->options->no_markers &&
	    (outlook.size != lamp->surveyed.size || outlook.findings != lamp->surveyed.findings ||
	     outlook.visit != lamp->surveyed.visit)) {
		lamp->retries = 0;
		lamp_survey(lamp, true);
	}
	refresh(lamp);
}

static void on_window(struct lamp *lamp)
{
	struct place size = display_size(lamp->window);

	calibration_resize(&lamp->calibration, size);
	calibration_resize(&lamp->draft, size);
	calibration_resize(&lamp->shown_by, size);
	display_show(lamp->window, &lamp->shown_by, &lamp->shown);
}

static void on_pulse(void *data)
{
	struct lamp *lamp = data;

	for (SDL_Event event; SDL_PollEvent(&event);) {
		if (event.type == SDL_QUIT)
			uv_stop(uv_default_loop());
		else if (event.type == SDL_KEYDOWN)
			lamp_press(lamp, event.key.keysym);
		else if (event.type == SDL_MOUSEBUTTONDOWN &&
			 event.button.button == SDL_BUTTON_LEFT)
			lamp_click(lamp, (struct place){ event.button.x, event.button.y });
		else if (event.type == SDL_WINDOWEVENT)
			on_window(lamp);
	}
	/* A grid that is not yet right shines anywhere, and no stone should be read by it. */
	if (lamp->adjusting && loop_seconds() >= lamp->blind_again_at &&
	    host_find_marker(lamp->host, NULL, NULL))
		lamp->blind_again_at = loop_seconds() + BLIND_SECONDS;
	SDL_ShowCursor(lamp->adjusting);
	refresh(lamp);
	timer_start(lamp->pulse, PULSE_SECONDS);
}

bool lamp_run(const struct lamp_options *options, GError **error)
{
	struct lamp lamp = { options,
			     .calibrated = g_file_test(options->path, G_FILE_TEST_EXISTS) };

	if ((lamp.calibrated && !calibration_load(&lamp.calibration, options->path, error)) ||
	    !(lamp.window = display_open(options->display, error)))
		return false;
	if (!lamp.calibrated) {
		lamp.calibration = calibration_guess(display_size(lamp.window));
		puts(options->no_markers ? "Not calibrated: press c"
					 : "Not calibrated: a camera will do it, or press c");
	}
	lamp.draft = lamp.shown_by = lamp.calibration;
	on_window(&lamp);
	lamp.host = host_new(options->name, on_news, &lamp);
	lamp.pulse = timer_new(on_pulse, &lamp);
	lamp.retry = timer_new(on_retry, &lamp);
	if (options->by_hand)
		lamp_adjust(&lamp);
	timer_start(lamp.pulse, 0);
	uv_run(uv_default_loop(), UV_RUN_DEFAULT);

	g_clear_pointer(&lamp.survey, survey_free);
	host_free(lamp.host);
	timer_free(lamp.pulse);
	timer_free(lamp.retry);
	display_close(lamp.window);
	return true;
}
