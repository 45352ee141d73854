package io.jenkins.plugins.dbt.bench;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.util.Locale;

/** The work that every contender gets. */
enum PeersCase {
    SMALL("One of %,d models, with a slot var", 20, true),
    MEDIUM("One of %,d models, with a slot var", 500, true),
    BUILD("A full build of %,d models and their tests", 500, true),
    LARGE("One of %,d models, with a slot var", 2_000, true),
    COMMIT("One of %,d models, with a slot var, just after a commit to its SQL", 2_000, true),
    MACRO("One of %,d models, with a slot var, just after a commit to a macro", 2_000, true),
    PLAIN("One of %,d models, without the var", 2_000, false);

    private final String title;
    private final GeneratedProject project;

    PeersCase(String title, int models, boolean readsSlot) {
        this.title = title;
        project = new GeneratedProject(Math.min(models, Integer.getInteger("bench.models", models)), readsSlot);
    }

    GeneratedProject project() {
        return project;
    }

    String title() {
        return String.format(Locale.ROOT, title, project.models());
    }

    boolean followsCommit() {
        return this == COMMIT || this == MACRO;
    }

    String command() {
        return this == BUILD ? "build" : "run";
    }

    @CheckForNull
    String select() {
        return this == BUILD ? null : GeneratedProject.FIRST_MODEL;
    }

    /** What follows {@code dbt}, but for the vars. */
    String arguments() {
        return this == BUILD ? command() : command() + " --select " + select();
    }

    /** How many results dbt must report. */
    int nodes() {
        return this == BUILD ? 3 * project.models() : 1;
    }
}
