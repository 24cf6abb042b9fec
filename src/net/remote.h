/* The other end of a control socket: a session that shows a running Hoshi and commands it. */
#pragma once

#include "commands/table.h"

/* Waits until the game has come. `name` is --name, or NULL. Not for use inside a callback. */
struct remote *remote_new(struct session *session, struct command_table *table, const char *name,
			  GError **error);
void remote_free(struct remote *remote); /* NULL is ignored */

/* Hears what the other Hoshi gives to control_publish(), the latest of each type first. */
void remote_listen(struct remote *remote, void (*hear)(void *data, const json_t *message),
		   void *data);
