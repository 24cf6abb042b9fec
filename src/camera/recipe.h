/* Which program reads a source, with what arguments, and what its complaints mean. */
#pragma once

#include "camera/feed.h"

struct symptom;

/* Each command writes JPEGs back to back to its stdout. */
struct recipe {
	char **command;
	char **fallback; /* if that gives no picture, and no known reason; or NULL */
	char *input; /* for stdin, or NULL; it may hold a password, which the program may print */
	bool live;
	const struct symptom *symptoms; /* or NULL */
};

/* `name` stands for the source in messages. The recipe needs clearing after a failure too. */
bool recipe_choose(struct recipe *recipe, const struct feed_options *options, const char *name,
		   GError **error);
void recipe_clear(struct recipe *recipe);
/* What is wrong, if the program's stderr shows a fault that is known; otherwise NULL. */
const char *recipe_diagnose(const struct recipe *recipe, const char *complaints);
