/* The built-in policies, the same for every game. */
#include <math.h>

#include "env/env.h"
#include "rules/random.h"

const char *const env_policy_names[] = { "none", "random", "greedy", "lookahead", NULL };

/* Drawing until one is legal is quicker than counting them. A mask is never empty. */
static int choose_any(const struct hoshi_env *env, const struct env_slot *slot, uint64_t *random)
{
	for (;;) {
		int action = random_below(random, env->shape.actions);

		if (slot->mask[action])
			return action;
	}
}

static int choose_best(const struct hoshi_env *env, struct env_slot *slot, env_judge *judge,
		       uint64_t *random)
{
	float best = -INFINITY;
	int chosen = env->shape.actions - 1, ties = 0;

	for (int action = 0; action < env->shape.actions; action++) {
		if (!slot->mask[action])
			continue;

		float value = judge(env, slot, action, random);

		if (value > best) {
			best = value;
			ties = 0;
		}
		if (value == best && random_below(random, ++ties) == 0)
			chosen = action;
	}
	return chosen;
}

int env_choose(const struct hoshi_env *env, struct env_slot *slot, enum env_policy policy,
	       uint64_t *random)
{
	if (policy == POLICY_RANDOM || slot->terminated || slot->truncated)
		return choose_any(env, slot, random);
	return choose_best(env, slot,
			   policy == POLICY_GREEDY ? env->kind->greedy : env->kind->lookahead,
			   random);
}
