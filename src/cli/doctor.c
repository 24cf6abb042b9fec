/* `hoshi doctor`: tries each part that a game at a real board needs. */
#include "cli/doctor.h"

#include "base/json.h"
#include "base/loop.h"
#include "base/secrets.h"
#include "base/text.h"
#include "cli/cli.h"
#include "fronts/sound/audio.h"
#include "fronts/sound/speaker.h"
#include "fronts/sound/speech.h"
#include "fronts/sound/synth.h"
#include "install/trial.h"
#include "library/catalog.h"
#include "net/web/web.h"
#include "paint/module.h"
#include "rules/notation.h"
#include "study/library_place.h"

#define SLOW_MOVE_SECONDS 15
#define LOG_ADVICE "Add --engine-log FILE to see all that it says."
#define SPEED_ADVICE "Set a level below 10, fewer visits or a move-time."
#define SENTENCE "Hoshi can speak"
#define LONGEST_SOUND_SECONDS 5

void doctor_report(struct doctor *doctor, const char *check, enum health health, const char *advice,
		   const char *format, ...)
{
	static const char *const names[] = { "ok", "skipped", "warning", "failed" };
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *found = secrets_format(format, arguments);
	va_end(arguments);

	g_autofree char *clean_found = text_clean_line(found);
	g_autofree char *clean_advice = advice ? text_clean_line(advice) : NULL;
	json_auto_t *object = json_pack("{sssssoso}", "check", check, "status", names[health],
					"found", json_text(found), "advice", json_text(advice));

	if (settings_flag(doctor->settings, "json"))
		json_print(object);
	else if (advice)
		printf("%-8s%-9s%s\n%17s%s\n", check, names[health], clean_found, "", clean_advice);
	else
		printf("%-8s%-9s%s\n", check, names[health], clean_found);
	fflush(stdout);
	doctor->failed |= health == HEALTH_FAILED;
}

/* Takes over the spec, and has it open a game. */
static void try_engine(struct doctor *doctor, struct engine_spec *spec, const struct rules *rules)
{
	g_autofree char *title = engine_spec_title(spec);
	g_autoptr(GError) error = NULL;
	bool is_katago = spec->kind == ENGINE_KATAGO;
	int width = rules->game->usual_size, height = width;
	struct trial trial;
	struct board board;

	size_parse(settings_text(doctor->settings, "size", ""), &width, &height);
	if (!size_fits(rules->game, width, height))
		width = height = rules->game->usual_size;
	board_init(&board, width, height);
	if (!trial_move(spec, rules, &board, &trial, &error)) {
		doctor_report(doctor, "engine", HEALTH_FAILED,
			      is_katago ? LOG_ADVICE " 'hoshi install katago' gets a new one."
					: LOG_ADVICE,
			      "%s", error->message);
		return;
	}

	bool slow = trial.seconds > SLOW_MOVE_SECONDS;
	const char *advice = is_katago ? SPEED_ADVICE
				     " 'hoshi install b6' gets the fastest network."
				       : SPEED_ADVICE;

	doctor_report(doctor, "engine", slow ? HEALTH_WARNING : HEALTH_OK, slow ? advice : NULL,
		      "%s played %s in %.1f s", title,
		      point_name(rules->game, &board, trial.point).text, trial.seconds);
}

/* NULL is the engine that gives advice and counts. */
static void check_engine(struct doctor *doctor, const char *name, const struct rules *rules)
{
	const struct settings *settings = doctor->settings;
	g_autoptr(GError) error = NULL;
	struct engine_spec *spec = name ? engine_spec_parse(name, settings, &error)
					: engine_spec_for_advice(rules->game, settings, &error);

	if (spec && engine_spec_check(spec, rules->game, &error)) {
		try_engine(doctor, spec, rules);
		return;
	}
	doctor_report(doctor, "engine", HEALTH_FAILED,
		      "Install it, or name another. 'hoshi install katago' downloads KataGo.", "%s",
		      error->message);
	engine_spec_free(spec);
}

static void check_engines(struct doctor *doctor)
{
	const struct settings *settings = doctor->settings;
	const struct rules *rules = rules_for_game(settings_text(settings, "game", "go"));
	const char *chosen = settings_text(settings, "engine", NULL);
	bool seated = false;

	for (const char *const *seat = (const char *[]){ "black", "white", NULL }; *seat; seat++) {
		const char *who = settings_option(settings, *seat);

		if (who && !text_same(who, "human") && !text_same(who, "camera")) {
			check_engine(doctor, who, rules);
			seated = true;
		}
	}
	if (seated && !chosen)
		return;
	check_engine(doctor, NULL, rules);

	g_autoptr(GError) error = NULL;

	if (!chosen && rules->game == &game_go)
		engine_spec_free(engine_spec_parse("katago,level=10", settings, &error));
	if (error)
		doctor_report(
			doctor, "engine", HEALTH_WARNING,
			"'hoshi install' lists what suits this machine. For a Raspberry Pi, see "
			"docs/raspberry-pi.md.",
			"%s", error->message);
}

/* Returns whether anything can be heard. */
static bool check_sound(struct doctor *doctor, struct speaker *speaker)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) click = synth_clip(SOUND_STONE);

	if (!speaker_check(doctor->settings, &error)) {
		doctor_report(doctor, "sound", HEALTH_FAILED, audio_advice, "%s", error->message);
		return false;
	}
	if (speaker_is_muted(speaker) || speaker_volume(speaker) == 0) {
		doctor_report(doctor, "sound", HEALTH_WARNING,
			      "Take mute out of the config, and set volume above 0.",
			      "it is turned off");
		return false;
	}
	speaker_play(speaker, click, true);
	speaker_wait(speaker, LONGEST_SOUND_SECONDS);
	doctor_report(doctor, "sound", HEALTH_OK, NULL,
		      "a stone clicked on '%s'; if you heard none, see alsamixer",
		      settings_text(doctor->settings, "sound-device", "default"));
	return true;
}

static void check_speech(struct doctor *doctor, struct speaker *speaker, bool audible)
{
	g_autoptr(GError) error = NULL;

	if (settings_flag(doctor->settings, "no-speech")) {
		doctor_report(doctor, "speech", HEALTH_SKIPPED, NULL, "no-speech is set");
	} else if (!speech_check(doctor->settings, &error)) {
		doctor_report(doctor, "speech", HEALTH_FAILED,
			      "Install the package espeak-ng, and set voice to one from "
			      "'espeak-ng --voices'.",
			      "%s", error->message);
	} else if (!audible) {
		doctor_report(doctor, "speech", HEALTH_WARNING, "Mend the sound first.",
			      "espeak-ng works, but cannot be heard");
	} else {
		struct speech *speech = speech_new(doctor->settings);

		speech_say(speech, SENTENCE);
		while (speech_is_busy(speech))
			uv_run(uv_default_loop(), UV_RUN_ONCE);
		speaker_wait(speaker, LONGEST_SOUND_SECONDS);
		speech_free(speech);
		doctor_report(doctor, "speech", HEALTH_OK, NULL, "espeak-ng said '" SENTENCE "'");
	}
}

/* Without --web nothing depends on the module, so its absence is no fault. */
static void check_web(struct doctor *doctor)
{
	static const struct web_events no_events = { 0 };
	g_autoptr(GError) error = NULL;
	bool is_wanted = settings_option(doctor->settings, "web") != NULL;
	const char *version = web_library_version(&error);
	struct web_server *server =
		version && is_wanted ? web_server_new(doctor->settings, 0, (struct web_limits){ 0 },
						      &no_events, NULL, &error)
				     : NULL;

	if (!version)
		doctor_report(doctor, "web", is_wanted ? HEALTH_FAILED : HEALTH_SKIPPED,
			      is_wanted
				      ? "Install hoshi-web, or build Hoshi with libwebsockets and "
					"libqrencode."
				      : NULL,
			      "%s", error->message);
	else if (error)
		doctor_report(doctor, "web", HEALTH_FAILED,
			      "Stop the Hoshi that has this port, or give --web another address.",
			      "%s", error->message);
	else if (server)
		doctor_report(doctor, "web", HEALTH_OK, NULL, "%s can open %s",
			      web_server_is_private(server) ? "only this computer" : "a browser",
			      web_server_url(server));
	else
		doctor_report(doctor, "web", HEALTH_OK, NULL, "--web can use libwebsockets %.*s",
			      (int)strspn(version, "0123456789."), version);
	web_server_free(server);
}

/* Nothing that Hoshi must do depends on the module, so its absence is no fault. */
static void check_paint(struct doctor *doctor)
{
	g_autoptr(GError) error = NULL;
	const struct paint_module *module = paint_module_load(&error);

	if (module)
		doctor_report(doctor, "paint", HEALTH_OK, NULL,
			      "pictures can use Cairo %s and Pango %s", module->cairo_version(),
			      module->pango_version());
	else
		doctor_report(doctor, "paint", HEALTH_SKIPPED, NULL, "%s", error->message);
}

/* Playing and recording work without the library, so its faults leave the exit status alone. */
static void check_library(struct doctor *doctor)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(library_place_t) place = library_place_new(doctor->settings);
	g_autoptr(library_t) library = library_open_as_is(place, NULL, NULL, &error);
	struct library_counts counts;

	if (!library)
		doctor_report(
			doctor, "library", HEALTH_WARNING,
			"Install libsqlite3-0, and name a file that you can read with --library.",
			"%s", error->message);
	else if (!library_check(library, &error) || !library_count(library, &counts, &error))
		doctor_report(doctor, "library", HEALTH_WARNING, "'hoshi index' rebuilds it.", "%s",
			      error->message);
	else
		doctor_report(doctor, "library", HEALTH_OK, NULL, "%zu game%s indexed in %s",
			      counts.games, text_plural((long)counts.games), place->path);
}

static int run_doctor(struct settings *settings, char **arguments, GError **error)
{
	struct doctor doctor = { settings };
	struct speaker *speaker = speaker_hold(settings);

	doctor_check_camera(&doctor,
			    *arguments ? *arguments : settings_text(settings, "camera", NULL));
	check_engines(&doctor);
	check_speech(&doctor, speaker, check_sound(&doctor, speaker));
	speaker_release(speaker);
	check_web(&doctor);
	check_paint(&doctor);
	check_library(&doctor);
	return doctor.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand doctor_subcommand = {
	.name = "doctor",
	.usage = "[SOURCE]",
	.summary = "Check the camera, engine, sound and optional parts",
	.examples = "\n"
		    "/dev/video0",
	.listed_options = "black white size library web camera-login corners board rotate engine "
			  "engine-log voice sound-device json",
	.max_args = 1,
	.run = run_doctor,
	.runs_app = true,
};
