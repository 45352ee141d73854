package io.jenkins.plugins.dbt.step;

import hudson.Util;
import hudson.model.InvisibleAction;
import hudson.model.Run;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Counts how often each piece of work has succeeded in a build. A call that repeats successful work is a task of its
 * own, so that a retry from failure does not take it for done.
 */
public final class Repetitions extends InvisibleAction {
    private final Map<String, Integer> successes = new ConcurrentHashMap<>();

    private Repetitions() {}

    static String taskFor(Run<?, ?> build, String work) {
        return of(build).successes.getOrDefault(Util.getDigestOf(work), 0) + 1 + ". " + work;
    }

    static void noteSuccess(Run<?, ?> build, String work) {
        of(build).successes.merge(Util.getDigestOf(work), 1, Integer::sum);
    }

    private static synchronized Repetitions of(Run<?, ?> build) {
        Repetitions repetitions = build.getAction(Repetitions.class);
        if (repetitions == null) {
            repetitions = new Repetitions();
            build.addAction(repetitions);
        }
        return repetitions;
    }
}
